"""Run a command against throwaway database servers.

    python tests/support/servers.py postgresql,mariadb -- pytest

The command finds {engine: SQLAlchemy URL} as JSON in NBSQL_TEST_URLS, and {engine: argv of a
client that reads a script on stdin} in NBSQL_TEST_CLIENTS. The engine `tsql` has neither: it
only makes tsql_parser.py available. Nor has `dbt`, which puts its program in NBSQL_TEST_DBT.
"""

import contextlib
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from dataclasses import dataclass, field
from pathlib import Path

import installs
from installs import HOST, SetupError, Workspace, free_port

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# Tiny queries finish before the optimising compiler would repay its CPU time.
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC"]
# Planning makes much garbage, and a heap that starts small would be collected all the time.
QUICK_JVM += ["-Xms2g", "-Xmn1g", "-XX:MetaspaceSize=512m", "-XX:+UseTransparentHugePages"]


@dataclass
class Access:
    """What a test needs to reach an engine."""

    url: str | None = None
    client: list[str] | None = None
    environment: dict[str, str] = field(default_factory=dict)


def postgresql(space: Workspace) -> Access:
    installs.apt(space.run, "postgresql")
    versions = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    programs = max(versions, key=lambda initdb: float(initdb.parts[-3])).parent
    password, port = secrets.token_hex(8), free_port()
    password_file = space.write("password", password)
    if installs.IS_ROOT:  # PostgreSQL refuses to run as root.
        space.hand_over_to("postgres")
    login = ["--username=postgres", f"--pwfile={password_file}", "--auth=scram-sha-256"]
    text = ["--encoding=UTF8", "--locale=C.UTF-8"]
    space.run(programs / "initdb", "--no-sync", *login, *text, "data")
    address = f"postgres:{password}@{HOST}:{port}/postgres"
    client = [f"{programs}/psql", "-X", "-q", "-v", "ON_ERROR_STOP=1", f"postgresql://{address}"]
    space.serve(
        [programs / "postgres", "-D", "data", "-h", HOST, "-p", port, "-k", "", "-c", "fsync=off"],
        is_ready=lambda: _client_connects(client),
        stop_signal=signal.SIGQUIT,  # A kill would leave its shared memory behind.
    )
    return Access(f"postgresql+psycopg://{address}", client)


def mariadb(space: Workspace) -> Access:
    installs.apt(space.run, "mariadb-server")
    login = ["--auth-root-authentication-method=normal", "--skip-test-db"]
    space.run("mariadb-install-db", *_mysql_storage(space), *login)
    # Debian's option files choose utf8mb4, and --no-defaults skips them.
    server = ["/usr/sbin/mariadbd", *_mysql_storage(space), "--character-set-server=utf8mb4"]
    return _serve_mysql_family(space, "mariadb", server, "mariadb")


def mysql(space: Workspace) -> Access:
    programs = installs.conda_forge(space.run, "mysql-server=9.6", "mysql-client=9.6") / "bin"
    server = [f"{programs}/mysqld", *_mysql_storage(space)]
    space.run(*server, "--initialize-insecure")
    server += ["--mysqlx=OFF", "--skip-log-bin", "--skip-performance-schema"]
    # Each test makes and drops its tables, and these spare the files and flushes of that.
    server += ["--skip-innodb-file-per-table", "--innodb-doublewrite=OFF"]
    server += ["--innodb-log-writer-threads=OFF", "--innodb-flush-method=nosync"]
    return _serve_mysql_family(space, "mysql", server, f"{programs}/mysql")


def spark(space: Workspace) -> Access:
    home, port = installs.spark_home(space.run), free_port()
    java_options = [*QUICK_JVM, f"-Djava.io.tmpdir={space.folder}"]
    java_options.append("-Dderby.system.durability=test")  # The metastore's fsync switch.
    settings = {
        "spark.master": "local[2]",
        "spark.driver.host": HOST,
        "spark.driver.memory": "3g",
        "spark.driver.extraJavaOptions": " ".join(java_options),
        "spark.ui.enabled": "false",
        "spark.log.level": "ERROR",
        "spark.sql.ui.explainMode": "simple",
        "spark.sql.artifact.isolation.enabled": "false",  # Sessions then share loaded classes.
        # A few rows are interpreted sooner than code for them is compiled. The plans are the same.
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.default.parallelism": 1,
        "spark.sql.shuffle.partitions": 1,
        "spark.sql.sources.default": "parquet",
        "spark.sql.warehouse.dir": space.folder / "warehouse",
        "spark.hadoop.hive.exec.scratchdir": space.folder / "scratch",
    }
    space.serve(
        [
            *["env", f"SPARK_HOME={home}", f"SPARK_LOCAL_IP={HOST}", home / "bin/spark-submit"],
            *["--properties-file", space.write("spark.conf", _properties(settings))],
            *["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"],
            "spark-internal",
            *["--hiveconf", f"hive.server2.thrift.bind.host={HOST}"],
            *["--hiveconf", f"hive.server2.thrift.port={port}"],
        ],
        is_ready=lambda: _port_is_open(port),
    )
    return Access(f"hive://nbsql@{HOST}:{port}/default")


def trino(space: Workspace) -> Access:
    prefix, port = installs.conda_forge(space.run, "trino-server=434", "openjdk=17"), free_port()
    home = prefix / "opt/trino-server"
    # Loading every plugin would take most of the start-up time.
    shutil.copytree(home / "plugin/memory", space.folder / "plugin/memory")
    catalog = {"connector.name": "memory", "memory.max-data-per-node": "1GB"}
    space.write("etc/catalog/memory.properties", _properties(catalog))
    settings = {
        "node.environment": "test",
        "node.bind-ip": HOST,
        "node.internal-address": HOST,
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://{HOST}:{port}",
        "web-ui.enabled": "false",
        "task.concurrency": 1,
        "query.min-expire-age": "30s",  # Finished plans otherwise fill the heap.
        "task.info.max-age": "20s",  # Until then, a finished task is revisited 5 times a second.
        "collect-plan-statistics-for-all-queries": "false",
    }
    config = space.write("etc/config.properties", _properties(settings))
    java = [prefix / "bin/java", *QUICK_JVM, "-Xmx4g", "-Djdk.attach.allowAttachSelf=true"]
    java += ["-Dfile.encoding=UTF-8", f"-Djava.io.tmpdir={space.folder}", f"-Dconfig={config}"]
    space.serve(
        [*java, "-cp", home / "lib/*", "io.trino.server.TrinoServer"],
        is_ready=lambda: _trino_can_write(port),
    )
    return Access(f"trino://nbsql@{HOST}:{port}/memory/default")


def clickhouse(space: Workspace) -> Access:
    port, program = free_port(), Path(__file__).with_name("clickhouse_server.py")
    space.serve([sys.executable, program, HOST, port], is_ready=lambda: _port_is_open(port))
    return Access(f"clickhousedb://default@{HOST}:{port}/default")


def firebird(space: Workspace) -> Access:
    installs.apt(space.run, "firebird3.0-server-core", "firebird3.0-utils", "libfbclient2")
    # A private root allows Classic mode, in which several processes can open one file.
    stock_root = next(Path("/usr/lib").glob("*/firebird/3.0"))
    for name in ("plugins", "intl", "firebird.msg"):
        (space.folder / name).symlink_to(stock_root / name)
    space.write("firebird.conf", "ServerMode = Classic\nProviders = Engine12\n")
    environment = {"FIREBIRD": str(space.folder), "FIREBIRD_LOCK": str(space.folder)}
    database = space.folder / "nbsql.fdb"
    create = f"CREATE DATABASE '{database}' PAGE_SIZE 16384 DEFAULT CHARACTER SET UTF8;\n"
    isql = ["env", *(f"{name}={value}" for name, value in environment.items()), "isql-fb"]
    isql += ["-quiet", "-bail", "-user", "SYSDBA", "-charset", "UTF8"]
    space.run(*isql, "-input", space.write("create.sql", create))
    url = f"firebird+firebird://SYSDBA@/{database}?charset=UTF8"
    return Access(url, [*isql, str(database)], environment)


def tsql(space: Workspace) -> Access:
    runtime = installs.conda_forge(space.run, "dotnet-runtime=8")
    environment = {
        "DOTNET_ROOT": str(runtime / "lib/dotnet"),
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",  # Parsing needs no ICU library.
        "NBSQL_TEST_SCRIPTDOM": str(installs.scriptdom(space.run)),
    }
    return Access(environment=environment)


def dbt(space: Workspace) -> Access:
    return Access(environment={"NBSQL_TEST_DBT": str(installs.dbt_program(space.run))})


RECIPES = {
    recipe.__name__: recipe
    for recipe in (postgresql, mariadb, mysql, spark, trino, clickhouse, firebird, tsql, dbt)
}


def _mysql_storage(space: Workspace) -> list[str]:
    user = ["--user=root"] if installs.IS_ROOT else []
    return ["--no-defaults", f"--datadir={space.folder}/data", f"--tmpdir={space.folder}", *user]


def _serve_mysql_family(space: Workspace, dialect: str, server: list[str], program: str) -> Access:
    port = free_port()
    create = space.write("create.sql", "CREATE DATABASE nbsql;\n")
    listen = [f"--bind-address={HOST}", f"--port={port}", f"--socket={space.folder}/socket"]
    client = [program, "--no-defaults", f"--host={HOST}", f"--port={port}", "--user=root", "nbsql"]
    space.serve(
        [*server, *listen, f"--init-file={create}", "--innodb-flush-log-at-trx-commit=0"],
        is_ready=lambda: _client_connects(client),
    )
    return Access(f"{dialect}+pymysql://root@{HOST}:{port}/nbsql?charset=utf8mb4", client)


def _properties(settings: dict) -> str:
    return "".join(f"{name}={value}\n" for name, value in settings.items())


def _client_connects(client: list[str]) -> bool:
    probe = subprocess.run(client, input=b"SELECT 1;", capture_output=True, check=False)
    return probe.returncode == 0


def _port_is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _trino_can_write(port: int) -> bool:
    """Trino answers HTTP for some seconds before it has a worker to store tables on."""
    table = "memory.default.readiness"
    drop = f"DROP TABLE IF EXISTS {table}"  # A failed attempt can leave the table behind.
    statements = [drop, f"CREATE TABLE {table} AS SELECT 1 AS x", f"SELECT x FROM {table}", drop]
    try:
        return all(_trino_runs(port, statement) for statement in statements)
    except OSError, ValueError:
        return False


def _trino_runs(port: int, statement: str) -> bool:
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    url, body = f"http://{HOST}:{port}/v1/statement", statement.encode()
    while url:
        request = urllib.request.Request(url, body, {"X-Trino-User": "nbsql"})
        with without_proxy.open(request, timeout=30) as response:
            page = json.load(response)
        url, body = page.get("nextUri"), None
    return "error" not in page


def _start(engine: str, cleanup: contextlib.ExitStack) -> Access:
    space, started = Workspace(engine, cleanup), time.monotonic()
    try:
        access = RECIPES[engine](space)
    except (SetupError, OSError) as error:
        sys.exit(f"{engine} failed: {error}\n{space.log_tail()}")
    print(f"{engine} ready in {time.monotonic() - started:.1f} s", file=sys.stderr)
    return access


def _environment(engines: dict[str, Access]) -> dict[str, str]:
    urls = {name: access.url for name, access in engines.items() if access.url}
    clients = {name: access.client for name, access in engines.items() if access.client}
    variables = {"NBSQL_TEST_URLS": json.dumps(urls), "NBSQL_TEST_CLIENTS": json.dumps(clients)}
    for access in engines.values():
        variables |= access.environment
    return os.environ | variables


def _on_stop_signals(handler: object) -> None:
    for signal_number in STOP_SIGNALS:
        if signal.getsignal(signal_number) != signal.SIG_IGN:  # Respect nohup.
            signal.signal(signal_number, handler)


def main(arguments: list[str]) -> int:
    names = arguments[0].split(",") if arguments else []
    if len(arguments) < 3 or arguments[1] != "--" or not RECIPES.keys() >= set(names):
        sys.exit(f"usage: servers.py ENGINE,... -- COMMAND...\nengines: {', '.join(RECIPES)}")
    _on_stop_signals(lambda signal_number, _frame: sys.exit(128 + signal_number))
    with contextlib.ExitStack() as cleanup:
        try:
            environment = _environment({name: _start(name, cleanup) for name in names})
            command = subprocess.Popen(arguments[2:], env=environment, start_new_session=True)
            # An interrupt lets pytest print its summary.
            cleanup.callback(installs.stop, command, signal.SIGINT)
            status = command.wait()
        except OSError as error:
            sys.exit(f"cannot run {arguments[2]}: {error}")
        finally:
            _on_stop_signals(signal.SIG_IGN)  # A second Ctrl-C must not cut the cleanup short.
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
