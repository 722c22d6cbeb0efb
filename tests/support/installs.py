"""Install and run the programs behind servers.py: Debian's through apt, others in a cache."""

import contextlib
import fcntl
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nbsql-tests"
IS_ROOT = os.geteuid() == 0
SCRIPTDOM_DLL = "Microsoft.SqlServer.TransactSql.ScriptDom.dll"
HOST = "127.0.0.1"
START_TIMEOUT_SECONDS = 180
STOP_TIMEOUT_SECONDS = 10
LOG_TAIL_LINES = 40

Run = Callable[..., None]


class SetupError(Exception):
    """An engine could not be installed or started."""


class Workspace:
    """One engine's temporary folder, log and processes, all of which `cleanup` removes."""

    def __init__(self, engine: str, cleanup: contextlib.ExitStack) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=f"nbsql-{engine}-"))
        cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
        self._cleanup = cleanup
        self._log = self.write("log", "")
        self._user: str | None = None

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def hand_over_to(self, user: str) -> None:
        """Give the folder to `user`, and run later programs as that user."""
        for path in (self.folder, *self.folder.rglob("*")):
            shutil.chown(path, user)
        self._user = user

    def run(self, *argv: object) -> None:
        process = self._spawn(argv, signal.SIGTERM)
        if process.wait() != 0:
            command = shlex.join(map(str, argv))
            raise SetupError(f"{command} exited with status {process.returncode}")

    def serve(
        self, argv: list, is_ready: Callable[[], bool], stop_signal: int = signal.SIGKILL
    ) -> None:
        """Start a server. Its data is thrown away, so by default it gets no orderly shutdown."""
        server = self._spawn(argv, stop_signal)
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not is_ready():
            if server.poll() is not None:
                raise SetupError(f"the server exited with status {server.returncode}")
            if time.monotonic() > deadline:
                raise SetupError(f"the server was not ready after {START_TIMEOUT_SECONDS} s")
            time.sleep(0.2)

    def log_tail(self) -> str:
        return "\n".join(self._log.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:])

    def _spawn(self, argv: list | tuple, stop_signal: int) -> subprocess.Popen:
        with self._log.open("ab") as log:
            process = subprocess.Popen(
                [str(argument) for argument in argv],
                cwd=self.folder,
                user=self._user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._cleanup.callback(stop, process, stop_signal)
        return process


def stop(process: subprocess.Popen, first_signal: int) -> None:
    """End a process that leads its own group, and its children with it."""
    for signal_number in (first_signal, signal.SIGKILL):
        if process.poll() is None:
            os.killpg(process.pid, signal_number)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(STOP_TIMEOUT_SECONDS)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def apt(run: Run, *packages: str) -> None:
    missing = [package for package in packages if not _is_installed(package)]
    if not missing:
        return
    apt_get = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    if not IS_ROOT:
        if not shutil.which("sudo"):
            raise SetupError(f"ask root to run: apt-get install {' '.join(missing)}")
        apt_get = ["sudo", "--non-interactive", *apt_get]
    run(*apt_get, "update")
    run(*apt_get, "install", "--yes", "--no-install-recommends", *missing)


def conda_forge(run: Run, *packages: str) -> Path:
    def install(prefix: Path) -> None:
        if not shutil.which("micromamba"):
            raise SetupError(f"micromamba must be on PATH to install {' '.join(packages)}")
        channel = ["--override-channels", "--channel", "conda-forge"]
        run("micromamba", "create", "--yes", "--prefix", prefix, *channel, *packages)

    return _cached(packages[0], install)


def spark_home(run: Run) -> Path:
    """Unpack Spark from pyspark's source archive. Installing would compress every jar anew."""
    version = "4.3.0"

    def install(folder: Path) -> None:
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder]
        run(*download, f"pyspark=={version}")
        archive = next(folder.glob("*.tar.gz"))
        run("tar", "--extract", "--file", archive, "--directory", folder, "--strip-components=1")
        archive.unlink()

    if not shutil.which("java"):
        apt(run, "default-jre-headless")
    return _cached(f"spark=={version}", install) / "deps"


def dbt_program(run: Run) -> Path:
    """In a venv of its own, since it pins libraries that nbsql uses too."""
    requirement = "dbt-core==1.12.6"

    def install(venv: Path) -> None:
        # This parser is opt-in, and its package fetches a binary from outside the registry.
        with tempfile.NamedTemporaryFile("w") as left_out:
            print("dbt-core-experimental-parser", file=left_out, flush=True)
            _make_venv(run, venv, requirement, "dbt-duckdb==1.11.1", "--excludes", left_out.name)

    return _cached(requirement, install) / "bin/dbt"


def fakesnow_python(run: Run) -> Path:
    """The stand-in for Snowflake, in a venv of its own, since it pins an older sqlglot."""
    version = "0.15.2"

    def install(venv: Path) -> None:
        _make_venv(run, venv, f"fakesnow[server]=={version}")

    return _cached(f"fakesnow=={version}", install) / "bin/python"


def scriptdom(run: Run) -> Path:
    """Take Microsoft's T-SQL parser from the wheel of its own mssql-cli."""
    requirement = "mssql-cli==1.0.0"

    def install(folder: Path) -> None:
        # The DLL is portable, so one platform's wheel serves every machine.
        wheel_only = ["--no-deps", "--only-binary=:all:", "--platform=manylinux1_x86_64"]
        run(sys.executable, "-m", "pip", "download", *wheel_only, "--dest", folder, requirement)
        wheel = next(folder.glob("*.whl"))
        with zipfile.ZipFile(wheel) as archive:
            dll = archive.read(f"mssqlcli/mssqltoolsservice/bin/{SCRIPTDOM_DLL}")
        (folder / SCRIPTDOM_DLL).write_bytes(dll)
        wheel.unlink()

    return _cached(requirement, install) / SCRIPTDOM_DLL


def _make_venv(run: Run, venv: Path, *arguments: str) -> None:
    uv = [sys.executable, "-m", "uv"]
    run(*uv, "venv", "--python", sys.executable, venv)
    run(*uv, "pip", "install", "--python", venv, *arguments)


def _is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, check=False).stdout == b"installed"


def _cached(requirement: str, install: Callable[[Path], None]) -> Path:
    """Install once per version, even when runs overlap or an earlier one was interrupted."""
    folder = CACHE / requirement.replace("==", "-").replace("=", "-")
    finished = folder / ".installed"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            finished.touch()
    return folder
