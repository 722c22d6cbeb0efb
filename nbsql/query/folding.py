"""An engine that stores an unquoted name in capitals, as Oracle and Snowflake do."""

import re
from typing import override

from nbsql.data.columns import ExactName, OwnName, Table
from nbsql.query.sql import Sql
from nbsql.query.writing import WritingDialect


class FoldingDialect(WritingDialect, adds_facts=True):
    """We quote every name, so we must fold what the user would have written without quotes."""

    plain_name = r"[A-Za-z_][A-Za-z0-9_$]*"  # what the engine takes without quotes

    def stored_name(self, name: str) -> str:
        """The name as the catalog spells it."""
        if isinstance(name, ExactName) or not re.fullmatch(self.plain_name, name):
            return name
        if name.islower() or isinstance(name, OwnName):
            return "".join(map(capital, name))
        return name

    @override
    def identifier(self, name: str | Table) -> Sql:
        parts = name.parts if isinstance(name, Table) else (name,)
        return super().identifier(Table(tuple(map(self.stored_name, parts))))

    @override
    def catalog_schema(self, table: Table) -> Sql:
        if not table.schema:
            return self.current_schema
        return self.literal(self.stored_name(table.schema[-1]))

    @override
    def catalog_entry(self, table: Table) -> Sql:
        return self.literal(self.stored_name(table.name))


def capital(letter: str) -> str:
    """An engine leaves a letter such as ß, whose capital is two letters."""
    return letter.upper() if len(letter.upper()) == 1 else letter
