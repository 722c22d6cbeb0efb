"""check: hold an engine to known answers. It only runs SELECTs over constants."""

from contextlib import closing
from typing import Any

from nbsql.api.readers import unvetted_reader
from nbsql.conformance import run_suite
from nbsql.files.options import FileOptions
from nbsql.present.conformance import Conformance
from nbsql.sessions.session import Session, Watcher
from nbsql.sources.vetting import engine_in_words


def check(source: Any = None, *, watcher: Watcher | None = None) -> Conformance:
    """Takes what `connect` takes, and also lists the faults of an engine that it would refuse."""
    with closing(unvetted_reader(source, FileOptions(), read_only=True).session) as session:
        if watcher:
            session.watchers.append(watcher)
        return check_session(session)


def check_session(session: Session) -> Conformance:
    return Conformance(engine_in_words(session), run_suite(session))
