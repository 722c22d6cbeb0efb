"""fakesnow on loopback, with a log of its statements. Run by fakesnow's own Python: PORT LOG"""

import json
import sys

import uvicorn
from fakesnow.engine import Session
from fakesnow.server import create_app
from fakesnow.wire import connector_api

# fakesnow lacks it, but DuckDB aborts a transaction at an error anyway.
UNKNOWN_SETTING = "ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE"


def main(port, log):
    execute = Session.execute

    def logged(session, command, params=None):
        print(json.dumps(command), file=log, flush=True)
        if command.rstrip(";").endswith(UNKNOWN_SETTING):
            command = "SELECT 1"
        return execute(session, command, params)

    Session.execute = logged
    # The driver leaves telemetry off only if the server repeats that setting.
    connector_api._DEFAULT_QUERY_PARAMETERS["CLIENT_TELEMETRY_ENABLED"] = False
    uvicorn.run(create_app(), host="127.0.0.1", port=port, log_level="warning")


if __name__ == "__main__":
    with open(sys.argv[2], "a") as file:
        main(int(sys.argv[1]), file)
