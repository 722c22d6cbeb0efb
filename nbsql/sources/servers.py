"""Opens a session through SQLAlchemy."""

import sqlalchemy as sa

from nbsql.engines import find_engine
from nbsql.errors import DatabaseError, Error, UsageError, missing_extra
from nbsql.sessions.alchemy import AlchemySession, complaint_of
from nbsql.sessions.failures import error_for
from nbsql.sessions.standard import StandardSession


def create_engine(text: str | sa.URL) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except sa.exc.ArgumentError, ValueError:
        raise UsageError("SOURCE is not a URL of the form driver://user@host/database.") from None
    if "@" in f"{url.host}{url.database}" and url.password:
        raise UsageError("The URL has more than one @. Write an @ in a password as %40.")
    engine = find_engine(url.get_backend_name())
    if engine and engine.driver and "+" not in url.drivername:
        url = url.set(drivername=engine.driver)
    arguments = dict(engine.connect_args) if engine and url.drivername == engine.driver else {}
    try:
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=arguments)
    except (ImportError, sa.exc.NoSuchModuleError) as failure:
        if engine and url.drivername == engine.driver:
            raise missing_extra(f"A {url.get_backend_name()} URL", engine.extra) from None
        raise Error(f"Install the driver for {url.drivername} URLs ({failure}).") from None
    except sa.exc.ArgumentError, ValueError, TypeError:
        raise unfit_url(url) from None
    except Exception as failure:  # some drivers look for their credentials this early
        raise error_for("Connect", complaint_of(failure, url)) from None


def unfit_url(url: sa.URL) -> UsageError:
    engine = find_engine(url.get_backend_name())
    mend = f" Write {engine.url_form}" if engine and engine.url_form else ""
    return UsageError(f"SOURCE is not a URL that {url.drivername} takes.{mend}")


def server_session(source: sa.Engine | sa.Connection, is_ours: bool) -> AlchemySession:
    """`is_ours` if nbsql made the Engine from a URL."""
    owned = isinstance(source, sa.Engine)
    connection = connect(source, is_ours) if isinstance(source, sa.Engine) else source
    driver = connection.dialect
    name = "mariadb" if getattr(driver, "is_mariadb", False) else driver.name.split(".")[0]
    if engine := find_engine(name):
        return engine.session(connection, owned, engine.dialect)
    return StandardSession(connection, owned, name)


def connect(source: sa.Engine, is_ours: bool) -> sa.Connection:
    """SQLAlchemy's own first queries fail on some look-alikes, so see who answers before those."""
    engine, look_alike = find_engine(source.dialect.name), None

    def identify(driver: object, _record: object) -> None:
        nonlocal look_alike
        look_alike = engine.look_alike(driver) if engine and engine.look_alike else None

    if is_ours:
        sa.event.listen(source, "connect", identify, insert=True)
    try:
        return source.connect()
    except Exception as failure:  # some drivers raise their transport's errors unwrapped
        if is_ours and engine and engine.url_form and isinstance(failure, ValueError):
            raise unfit_url(source.url) from None
        refusal = error_for("Connect", complaint_of(failure, source.url))
    if look_alike:
        raise DatabaseError(
            f"This is {look_alike}, on which SQLAlchemy's {source.dialect.name} dialect does not"
            f" work. {str(refusal).removesuffix('.')}. If it has a SQLAlchemy dialect of its own,"
            " install that and run nbsql check with its URL."
        )
    raise refusal
