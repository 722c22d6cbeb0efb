"""The command line. Each command is a thin shell around its Python twin."""

import logging
import os
import sys

import click

from nbsql.cli.commands import nbsql
from nbsql.cli.terminal import say
from nbsql.errors import Error, UsageError, log


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main(arguments: list[str] | None = None) -> None:
    log.handlers, log.propagate = [Notices()], False
    log.setLevel(logging.INFO)
    try:
        nbsql.main(arguments, prog_name="nbsql", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as failure:
        failure.show()
        sys.exit(2)
    except click.ClickException as failure:
        say(f"Error: {failure.format_message()} See --help.")
        sys.exit(2)
    except Error as failure:
        say(f"Error: {failure}")
        sys.exit(2 if isinstance(failure, UsageError) else 1)
    except (click.Abort, KeyboardInterrupt):
        say("Cancelled.")
        sys.exit(130)
    except OSError as failure:
        # Python would try to flush what is left once more at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(failure, BrokenPipeError):
            say(f"Error: {failure}")
            sys.exit(1)
