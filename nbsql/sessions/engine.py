"""What an engine's file tells the rest of nbsql."""

from dataclasses import dataclass

from nbsql.query.writing import WritingDialect
from nbsql.sessions.alchemy import AlchemySession


@dataclass(frozen=True, kw_only=True)
class Engine:
    dialect: WritingDialect
    aliases: tuple[str, ...] = ()  # for --dialect and for URLs
    driver: str = ""  # what a URL without a driver means to SQLAlchemy
    extra: str = ""  # the extra of nbsql that installs that driver
    session: type[AlchemySession] = AlchemySession  # unless it runs in this process
