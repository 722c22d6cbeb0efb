"""fakesnow on loopback, with a log of its statements. Run by fakesnow's own Python: PORT LOG"""

import json
import re
import sys

import uvicorn
from fakesnow.engine import Session
from fakesnow.server import create_app
from fakesnow.wire import connector_api

# Where fakesnow departs from Snowflake's manual, and what it is given instead.
CORRECTIONS = {
    # It lacks this setting, but DuckDB aborts a transaction at an error anyway.
    r"(?s)^.*ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE;?$": "SELECT 1",
    # It leaves the views out.
    r'(?:"\w+"\.)?information_schema\.tables': lambda found: (
        f"(SELECT table_schema, table_name, table_type FROM {found[0]} UNION ALL"
        f" SELECT table_schema, table_name, 'VIEW' FROM {found[0].removesuffix('tables')}views)"
    ),
    # It cannot parse a fraction of a second of up to nine digits.
    r"SS\.FF'": "SS.FF6'",
}


def main(port, log):
    execute = Session.execute

    def logged(session, command, params=None):
        print(json.dumps(command), file=log, flush=True)
        for pattern, correction in CORRECTIONS.items():
            command = re.sub(pattern, correction, command)
        return execute(session, command, params)

    Session.execute = logged
    # The driver leaves telemetry off only if the server repeats that setting.
    connector_api._DEFAULT_QUERY_PARAMETERS["CLIENT_TELEMETRY_ENABLED"] = False
    uvicorn.run(create_app(), host="127.0.0.1", port=port, log_level="warning")


if __name__ == "__main__":
    with open(sys.argv[2], "a") as file:
        main(int(sys.argv[1]), file)
