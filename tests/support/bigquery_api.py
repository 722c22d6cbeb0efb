"""As much of BigQuery's REST API as its client uses for nbsql, on loopback."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from bigquery_project import PROJECT, Context, Project
from bigquery_values import record, schema_field
from googlesql import RefusalError

PAGE_ROWS = 150


class Service:
    def __init__(self):
        self.project = Project()
        self.statements = []  # of each job that was run
        self.dry_runs = []
        self.configurations = []  # of the same
        self.sessions = {}  # by id and location
        self.jobs = {}
        self.cancelled = []
        self.before_job = lambda sql: None  # a test can raise RefusalError here
        self.before_results = lambda: None  # while the client waits for a job

    def answer(self, method, path, query, body):
        routes = {
            r"POST /token": lambda: {"access_token": "none", "expires_in": 3600},
            r"POST .*/jobs": lambda: self.insert_job(json.loads(body)),
            r"POST .*/jobs/([^/]+)/cancel": self.cancel,
            r"GET .*/jobs/([^/]+)": lambda id: self.jobs[id][0],
            r"GET .*/queries/([^/]+)": lambda id: self.results(id, query),
            r"GET .*/datasets/([^/]+)/tables": self.list_tables,
            r"GET .*/datasets/([^/]+)/tables/([^/]+)": self.get_table,
        }
        for pattern, route in routes.items():
            if found := re.fullmatch(pattern, f"{method} {path}"):
                return route(*map(unquote, found.groups()))
        raise RefusalError(f"The stand-in has no {method} {path}")

    # ---- Jobs ----

    def insert_job(self, job):
        configuration, reference = job["configuration"], job["jobReference"]
        sql, is_dry = configuration["query"]["query"], bool(configuration.get("dryRun"))
        (self.dry_runs if is_dry else self.statements).append(sql)
        self.configurations.append(configuration)
        job |= {"status": {"state": "DONE"}, "statistics": {"query": {}}}
        result = None
        try:
            context = self.context_of(job)
            context.dry_run, context.referenced = is_dry, set()
            if not is_dry:
                self.before_job(sql)
            result = self.project.run(sql, context)
            self.describe(job, context, result)
        except RefusalError as refusal:
            if is_dry:
                raise
            error = {"reason": "invalidQuery", "message": str(refusal)}
            job["status"] |= {"errorResult": error, "errors": [error]}
        self.jobs[reference["jobId"]] = job, result
        return job

    def context_of(self, job):
        settings = job["configuration"]["query"]
        location = job["jobReference"].get("location") or "US"
        properties = {
            each["key"]: each["value"] for each in settings.get("connectionProperties", [])
        }
        if "session_id" in properties:
            if (properties["session_id"], location) not in self.sessions:
                raise RefusalError(f"Not found: Session in location {location}")
            return self.sessions[properties["session_id"], location]
        context = Context(settings.get("defaultDataset", {}).get("datasetId"))
        if settings.get("createSession"):
            id = f"session{len(self.sessions)}"
            self.sessions[id, location] = context
            job["statistics"]["sessionInfo"] = {"sessionId": id}
        return context

    def describe(self, job, context, result):
        """A job runs where its tables are, unless it says where."""
        places = {self.project.datasets[dataset].location for dataset, _ in context.referenced}
        reference = job["jobReference"]
        reference["location"] = reference.get("location") or min(places, default="US")
        if places - {reference["location"]}:
            raise RefusalError(
                f"Not found: Dataset was not found in location {reference['location']}"
            )
        job["statistics"]["query"] = {
            "schema": schema(result),
            "referencedTables": [table_reference(*key) for key in context.referenced],
        }

    def cancel(self, id):
        self.cancelled.append(self.jobs[id][0]["configuration"]["query"]["query"])
        return {"job": self.jobs[id][0]}

    def results(self, id, query):
        self.before_results()
        job, result = self.jobs[id]
        if result is None:
            raise RefusalError(job["status"]["errorResult"]["message"])
        start = int(query.get("pageToken", [0])[0])
        end = start + PAGE_ROWS
        page = {
            "jobComplete": True,
            "jobReference": job["jobReference"],
            "schema": schema(result),
            "totalRows": str(len(result.rows)),
            "rows": [record(row) for row in result.rows[start:end]],
        }
        return page | ({"pageToken": str(end)} if end < len(result.rows) else {})

    # ---- The catalog ----

    def list_tables(self, dataset):
        if dataset not in self.project.datasets:
            raise RefusalError(f"Not found: Dataset {PROJECT}:{dataset}")
        return {
            "tables": [self.get_table(*key) for key in self.project.tables if key[0] == dataset]
        }

    def get_table(self, dataset, name):
        table = self.project.tables.get((dataset, name))
        if table is None:
            raise RefusalError(f"Not found: Table {PROJECT}:{dataset}.{name}")
        return {
            "tableReference": table_reference(dataset, name),
            "type": "VIEW" if table.view else "TABLE",
            "schema": schema(table),
        }


def schema(relation):
    return {"fields": [schema_field(each.name, each.type) for each in relation.columns]}


def table_reference(dataset, name):
    return {"projectId": PROJECT, "datasetId": dataset, "tableId": name}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status = 200
            answer = self.server.service.answer(
                self.command, address.path, parse_qs(address.query), body
            )
        except Exception as failure:  # a fault of ours too, or the client would keep trying
            message = str(failure) if isinstance(failure, RefusalError) else repr(failure)
            status = 404 if message.startswith("Not found") else 400
            error = {"reason": "invalid", "message": message}
            answer = {"error": {"message": message, "errors": [error]}}
        text = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


class Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.service = Service()
        self.address = f"http://127.0.0.1:{self.server_port}"
