"""nbsql check: the pipeline's own SQL, run over constants and held to known answers.

No answer comes from the code that is checked: each is an article's figure, or follows by hand from
docs/model.md. The quick part, and the comparing, are in sessions/, since connecting needs them.
"""

from nbsql.conformance import articles, awkward, learning, values
from nbsql.sessions.basics import basics
from nbsql.sessions.conformance import Finding, run_probes
from nbsql.sessions.session import Session


def run_suite(session: Session) -> list[Finding]:
    dialect = session.dialect
    with session.lock:
        probed = run_probes(session, basics(dialect) + values.probes(dialect))
        checks = [
            values.columns(dialect),
            articles.lens_counts(dialect),
            articles.lenses(),
            articles.mccaffrey(),
            learning.counts(dialect),
            learning.words(dialect),
            learning.bins(),
            learning.splits(),
            *awkward.scoring(dialect),
            values.failing_guard(session, probed),
        ]
        return probed + [check.run(session) for check in checks]
