"""Watching and stopping what nbsql sends to a warehouse."""

import itertools
from contextlib import contextmanager


def sent_by(engine, job):
    """All that the engine receives meanwhile, with any BEGIN and COMMIT."""
    if engine.name == "bigquery":
        start = len(engine.statements)
        job()
        return engine.statements[start:]
    engine.received()
    job()
    return [getattr(each, "sql", each) for each in engine.received()]


def fit_that_fails_at(number, db, table="t", **options):
    """Whether the fit came as far as its statement of that number that writes."""
    steps = itertools.count()

    @contextmanager
    def watch(session, statement):
        writes = statement.sql.split()[0] not in ("SELECT", "WITH", "DESCRIBE", "SHOW")
        if writes and statement.stage != "Drop" and next(steps) == number:
            raise KeyboardInterrupt
        yield

    db.session.watchers.append(watch)
    try:
        db.fit(table, **options)
    except KeyboardInterrupt:
        return True
    finally:
        db.session.watchers.remove(watch)
    return False
