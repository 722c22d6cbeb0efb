"""Refuses an engine that CI does not execute, unless it passes the quick part of nbsql check."""

from nbsql.engines import find_engine
from nbsql.errors import DatabaseError, Error
from nbsql.sessions.alchemy import AlchemySession
from nbsql.sessions.basics import basics
from nbsql.sessions.conformance import run_together
from nbsql.sessions.session import Session

PASSED = "nbsql passed its quick check"  # SQLAlchemy keeps this for the life of the connection
SEE_ALL = "To list what holds there and what does not, run: nbsql check SOURCE"


def look_alike_of(session: Session) -> str | None:
    """What the server is, if it only speaks the protocol of the engine that its URL names."""
    engine = find_engine(session.dialect.name)
    if engine and engine.look_alike and isinstance(session, AlchemySession):
        return engine.look_alike(session.connection.connection.driver_connection)
    return None


def engine_in_words(session: Session) -> str:
    name, look_alike = session.dialect.name, look_alike_of(session)
    return f"{look_alike} (behind a {name} URL)" if look_alike else name


def is_trusted(session: Session) -> bool:
    engine = find_engine(session.dialect.name)
    return engine is not None and engine.executed_in_ci and not look_alike_of(session)


def vet(session: Session) -> None:
    """The session is closed if it fails."""
    if not isinstance(session, AlchemySession):  # it runs in this process
        return
    with session.translating("Connect"):  # the caller's connection may be closed
        if is_trusted(session) or PASSED in session.connection.info:
            return
    try:
        insist_on_basics(session)
    except BaseException:
        session.close()
        raise
    session.connection.info[PASSED] = True


def insist_on_basics(session: Session) -> None:
    name = engine_in_words(session)
    try:
        findings = run_together(session, basics(session.dialect))
    except Error as failure:
        cause = str(failure).removesuffix(".")
        raise DatabaseError(f"nbsql could not check {name}. {cause}. {SEE_ALL}") from None
    for finding in findings:
        if finding.failed:
            raise Error(
                f"nbsql cannot be right on {name}: its check of {finding.name} failed"
                f" ({finding.details[0]}). {SEE_ALL}"
            )
