"""ClickHouse's HTTP interface in front of chdb, which is the real engine as a library.

    python tests/support/clickhouse_server.py HOST PORT

POST /        runs a statement, as a server does. The user's name picks one of PROFILES.
POST /script  runs several and stops at the first error, as clickhouse-client does.
GET /log      gives the statements that ?database= has received since it was last asked, as JSON.
"""

import base64
import json
import re
import sys
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb

# Tiny queries finish before threads or compiled expressions would repay their CPU time.
QUICK = {"max_threads": 1, "compile_expressions": 0, "compile_aggregate_expressions": 0}
PROFILES = {
    "default": QUICK,
    "reader": {"readonly": 1},
    # The other value of each setting that changes what a query means.
    "contrary": {
        "join_use_nulls": 1,
        "prefer_column_name_to_alias": 1,
        "cast_keep_nullable": 1,
        "aggregate_functions_null_for_empty": 1,
        "transform_null_in": 1,
        "use_variant_as_common_type": 0,
        "data_type_default_nullable": 1,
        "session_timezone": "Asia/Kathmandu",
    },
}
# Parameters of a request that are no settings of the engine. The answer is never compressed.
TRANSPORT = re.compile(
    r"database|query(_id)?|session_id|client_protocol_version|wait_end.*|.*http.*"
)
FORMAT = re.compile(rb"\n FORMAT (\w+)$")

received = defaultdict(list)


def run(text, user, parameters):
    """In a session of its own, so that no SET outlasts its script."""
    settings = {name: value for name, value in parameters.items() if not TRANSPORT.fullmatch(name)}
    wanted = FORMAT.search(text)
    session = chdb.connect("data")
    try:
        session.query(f"USE `{parameters.get('database', 'default')}`")
        for layer in filter(None, [PROFILES[user], settings]):
            session.query("SET " + ", ".join(f"{n} = '{value}'" for n, value in layer.items()))
        result = session.query(text.decode(), wanted[1].decode() if wanted else "TabSeparated")
        return result.bytes(), result.storage_rows_read()
    finally:
        session.close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    @property
    def parameters(self):
        return dict(parse_qsl(urlsplit(self.path).query))

    @property
    def user(self):
        login = self.headers.get("Authorization", "").removeprefix("Basic ")
        return base64.b64decode(login).decode().partition(":")[0] or "default"

    def do_GET(self):
        self.answer(200, json.dumps(received.pop(self.parameters["database"], [])).encode())

    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"]))
        entry = {"sql": FORMAT.sub(b"", text).decode(), "rows_read": 0}
        received[self.parameters.get("database")].append(entry)
        try:
            body, entry["rows_read"] = run(text, self.user, self.parameters)
        except RuntimeError as failure:
            code = re.search(r"Code: (\d+)", str(failure))
            self.answer(500, str(failure).encode(), code[1] if code else "1001")
        else:
            self.answer(200, body)

    def answer(self, status, body, error_code=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if error_code:
            self.send_header("X-ClickHouse-Exception-Code", error_code)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    engine = chdb.connect("data")  # it runs for as long as one session is open
    ThreadingHTTPServer((sys.argv[1], int(sys.argv[2])), Handler).serve_forever()
