"""What an engine's file tells the rest of nbsql."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nbsql.query.writing import WritingDialect
from nbsql.sessions.alchemy import AlchemySession


@dataclass(frozen=True, kw_only=True)
class Engine:
    dialect: WritingDialect
    aliases: tuple[str, ...] = ()  # for --dialect and for URLs
    driver: str = ""  # what a URL without a driver means to SQLAlchemy
    extra: str = ""  # the extra of nbsql that installs that driver
    url_form: str = ""  # shown when the driver refuses a URL, where one needs more than usual
    connect_args: Mapping[str, object] = field(default_factory=dict)  # for that driver
    session: type[AlchemySession] = AlchemySession  # unless it runs in this process
    executed_in_ci: bool = False  # or else each connection must pass the quick part of nbsql check
    # Given the driver's connection, names a server that only speaks this engine's protocol. Such
    # a server is checked too. It reads what the handshake told, and sends nothing.
    look_alike: Callable[[Any], str | None] | None = None
