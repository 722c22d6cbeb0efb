"""Random tables with hostile names and values agree with exact fractions."""

from contextlib import closing

import pytest
from engines import EMBEDDED, Engine
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from samples import AWKWARD, exact

import nbsql
from nbsql.data.values import is_mark, marks_mean_missing

characters = st.characters(codec="utf-8", exclude_characters="\0")
texts = st.sampled_from(AWKWARD) | st.text(characters, max_size=4)
names = (
    st.sampled_from(["class", "val", "RawData", "t", "n", "score", "a.b", "a,b", "x;\ny"]) | texts
)


@st.composite
def tables(draw):
    unusable = ("", "id", "rowid")
    columns = names.filter(lambda name: name.lower() not in unusable and name == name.strip())
    columns = draw(st.lists(columns, min_size=2, max_size=4, unique_by=str.lower))
    pools = [draw(st.lists(texts, min_size=2, max_size=3, unique=True)) for _ in columns]
    row = st.tuples(*(st.sampled_from([*pool, None]) for pool in pools))
    rows = draw(st.lists(row, min_size=4, max_size=12))
    labels = {row[-1].rstrip(" ") for row in rows if row[-1] is not None}
    assume(len(labels) > 1)
    assume(not marks_mean_missing(label for label in labels if not is_mark(label)))
    return columns, rows


@pytest.mark.parametrize("name", EMBEDDED)
@settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(table=tables(), smoothing=st.sampled_from(["floor", "laplace"]), scripted=st.booleans())
def test_predictions_equal_exact_fractions(name, table, smoothing, scripted, tmp_path_factory):
    names, rows = table
    columns = {"id": "integer", **dict.fromkeys(names, "text")}
    options = {"target": names[-1], "id": "id", "smoothing": smoothing}
    with closing(Engine(name, tmp_path_factory.mktemp("random"))) as engine:
        engine.table("t", columns, [(number, *row) for number, row in enumerate(rows)])
        if scripted:
            options |= {"dialect": name, "columns": columns}
            assert engine.run_script(nbsql.emit.fit("t", **options))[0]
            predicted = engine.select(nbsql.emit.predict("t", model="nb_t", **options))
        else:
            predicted = engine.connect().fit("t", **options).predict("t", id="id")
        model = engine.connect().model()
        for (_, label, probability), row in zip(sorted(predicted), rows, strict=True):
            truth = exact(rows, row[:-1], smoothing)
            winner = max(truth, key=lambda label: (truth[label], label))
            assert (label, probability) == (winner, approx(truth[winner], abs=1e-12))
            assert model.predict_one(dict(zip(names, row, strict=True))).probabilities == approx(
                truth
            )
