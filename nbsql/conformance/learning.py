"""What fit and evaluate ask of an engine: counts, words, the edges of bins, and splits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from nbsql.conformance.awkward import texts_on
from nbsql.conformance.rows import TARGET, by_case, cell_name, constant_source, spec_of
from nbsql.data.columns import Kind
from nbsql.evaluate.splits import Grouping, Splits, rows_to_split
from nbsql.model.parameters import Edges
from nbsql.model.spec import NOTHING, PRIOR
from nbsql.options import ModelOptions, SplitOptions
from nbsql.pipeline.bins import Cutting
from nbsql.query.dialect import Constant, Dialect
from nbsql.query.relation import CLASS, SPLIT, Relation
from nbsql.query.sql import Sql
from nbsql.query.stages import select_from
from nbsql.sessions.conformance import Answers, Check
from nbsql.sessions.session import Session
from nbsql.train.counting import count
from nbsql.train.edges import cut
from nbsql.train.labels import Labels
from nbsql.train.training import Training

# For each key, its draw and its fold of three under seed 0.
DEALT = {
    1: (194424205, 1),
    2: (1513679513, 1),
    3: (551480066, 1),
    1000: (903185630, 2),
    -7: (1115840410, 3),
    2147483653: (331659126, 3),
    9007199254740993: (200590293, 2),
    9223372036854775806: (1605853779, 2),
}


def counted(
    session: Session,
    kinds: Mapping[str, Kind],
    rows: Sequence[Sequence[Constant]],
    options: ModelOptions,
    edges: Edges,
) -> Answers:
    source = constant_source(session.dialect, kinds, rows)
    spec = spec_of(source, options)
    training = Training(session, Labels(session, source, spec), spec, options, len(rows))
    (found,) = count(training, training.rows(), spec, [edges])
    return {
        cell_name(attribute, value, label): freq
        for (attribute, value, _, label), freq in found.freq.items()
    }


def counts(dialect: Dialect) -> Check:
    """Two classes that differ only by case. A NULL is neither a value nor a class."""
    texts = texts_on(dialect)
    kinds: dict[str, Kind] = {"text": "text", "code": "number", "bin": "number", TARGET: "text"}
    rows: list[tuple[Constant, ...]] = [
        *((text, None, None, "y") for text in texts),
        ("a  ", 1.0, 0.1, "y "),
        ("a", 1.0, 0.1000000001, "Y"),
        (None, 2.5, -5.0, "Y"),
        ("a", 1.0, 0.1, None),
    ]
    expected = {
        (PRIOR, NOTHING, "y"): len(texts) + 1,
        (PRIOR, NOTHING, "Y"): 2,
        **{("text", text, "y"): 2 if text == "a" else 1 for text in texts},
        ("text", "a", "Y"): 1,
        ("code", "1", "y"): 1,
        ("code", "1", "Y"): 1,
        ("code", "2.5", "Y"): 1,
        ("bin", "1", "y"): 1,
        ("bin", "1", "Y"): 1,
        ("bin", "2", "Y"): 1,
    }
    options = ModelOptions(TARGET, categorical="code")
    return Check(
        "counts of text, numbers and NULLs",
        {cell_name(*cell): freq for cell, freq in expected.items()},
        lambda session: counted(session, kinds, rows, options, {"bin": (0.1,)}),
    )


def words(dialect: Dialect) -> Check:
    kinds: dict[str, Kind] = {"word": "text", TARGET: "text"}
    texts = ["Spam, SPAM and eggs_2", "École οδος ΟΔΟΣ", "日本 🙂", None]
    known = Counter(["spam", "spam", "and", "eggs", "2", "école", "οδοσ", "οδοσ", "日", "本"])
    expected = {cell_name("word", word, "y"): freq for word, freq in known.items()}
    expected[cell_name(PRIOR, NOTHING, "y")] = len(texts)
    rows, options = [(text, "y") for text in texts], ModelOptions(TARGET, text="word")
    return Check(
        "words",
        expected,
        lambda session: counted(session, kinds, rows, options, edges={}),
        skipped=None if dialect.can(dialect.words) else "nbsql refuses --text on this engine.",
    )


def bins() -> Check:
    """Four bins. An edge lies 0.50001 of the way from one value to the next."""
    columns: dict[str, list[float | None]] = {
        "even": [*map(float, range(1, 13)), None],
        "mostly zero": [*[0.0] * 6, *map(float, range(1, 7)), None],
        "two values": [*[-1.5, 0.5] * 6, None],
    }
    expected = {
        "even": (3.50001, 6.50001, 9.50001),
        "mostly zero": (0.50001, 2.50001, 4.50001),
        "two values": (-0.49998,),
    }

    def ask(session: Session) -> Answers:
        kinds: dict[str, Kind] = dict.fromkeys(columns, "number")
        rows = [(*cells, "y") for cells in zip(*columns.values(), strict=True)]
        source = constant_source(session.dialect, {**kinds, TARGET: "text"}, rows)
        options = ModelOptions(TARGET, bins=4)
        (edges,) = cut(session, Relation.of(source), Cutting.of(spec_of(source, options), options))
        return edges

    return Check("edges of quantile bins", expected, ask)


def splits() -> Check:
    names = {key: f"draw and fold of the key {key}" for key in DEALT}

    def ask(session: Session) -> Answers:
        kinds: dict[str, Kind] = {"code": "integer", TARGET: "text"}
        source = constant_source(session.dialect, kinds, list(names.items()))
        source = replace(source, split=SplitOptions(folds=3))
        spec, key = spec_of(source, ModelOptions(TARGET)), source.column("code")
        rows = rows_to_split(Relation.of(source), spec, key, Grouping(), stable=True)
        rows = Splits.draw(rows, exact=None, runs=range(1)).rows
        select = select_from(rows.rows, [CLASS, Sql("nbsql_draw3"), SPLIT])
        found = session.rows(rows.statement("Check", select))
        return by_case((name, (draw, fold)) for name, draw, fold in found)

    return Check("splits", {names[key]: answer for key, answer in DEALT.items()}, ask)
