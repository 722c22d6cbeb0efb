"""The command line. Each command is a thin shell around its verb's flow in nbsql/api."""

import gc
import logging
import os
import sys
from typing import override

import click

from nbsql.api.drifting import DriftError
from nbsql.cli.commands import nbsql
from nbsql.cli.terminal import say
from nbsql.errors import Error, UsageError, log, may_hold_password

# What was imported lives until exit. Sparing the collector a walk over it saves 20 ms a command.
gc.freeze()


class Notices(logging.Handler):
    @override
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def without_stray_secrets(message: str, arguments: list[str] | None) -> str:
    """The shell may have split a password, so that no pattern knows its parts for what they are."""
    if message.startswith("Got unexpected extra") and may_hold_password(
        " ".join(sys.argv[1:] if arguments is None else arguments)
    ):
        return "Got unexpected extra arguments. If SOURCE holds spaces, put it in quotes."
    return message


def main(arguments: list[str] | None = None) -> None:
    log.handlers = [Notices()]
    log.propagate = False
    log.setLevel(logging.INFO)
    try:
        nbsql.main(arguments, prog_name="nbsql", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as failure:
        failure.show()
        sys.exit(2)
    except click.ClickException as failure:
        say(f"Error: {without_stray_secrets(failure.format_message(), arguments)} See --help.")
        sys.exit(2)
    except DriftError as alarm:
        say(f"Drift: {alarm}")
        sys.exit(3)
    except Error as failure:
        say(f"Error: {failure}")
        sys.exit(2 if isinstance(failure, UsageError) else 1)
    except click.Abort, KeyboardInterrupt:
        say("Cancelled.")
        sys.exit(130)
    except OSError as failure:
        # Python would try to flush what is left once more at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(failure, BrokenPipeError):
            say(f"Error: {failure}")
            sys.exit(1)
