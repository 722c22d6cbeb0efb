"""Check T-SQL syntax with Microsoft's parser, which `servers.py tsql` installs.

It only parses: an unknown function or a type error passes.
"""

import functools
import os

SCRIPTDOM_VARIABLE = "NBSQL_TEST_SCRIPTDOM"


def available() -> bool:
    # A broken install must fail the tests rather than skip them, so nothing more is checked.
    return SCRIPTDOM_VARIABLE in os.environ


def errors(script: str) -> list[str]:
    """Return SQL Server 2019's syntax errors for a script, which may hold GO separators."""
    _load_scriptdom()
    from Microsoft.SqlServer.TransactSql.ScriptDom import TSql150Parser
    from System.IO import StringReader

    quoted_identifiers = True
    _tree, found = TSql150Parser(quoted_identifiers).Parse(StringReader(script), None)
    return [f"line {error.Line}, column {error.Column}: {error.Message}" for error in found]


@functools.cache
def _load_scriptdom() -> None:
    import pythonnet

    pythonnet.load("coreclr")  # Importing clr first would choose Mono.
    import clr

    clr.AddReference(os.environ[SCRIPTDOM_VARIABLE])
