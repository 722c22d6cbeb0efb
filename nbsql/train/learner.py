"""Learns from one set of rows: surveys the columns, finds the bins, and gathers the counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from nbsql.data.census import FEW_VALUES
from nbsql.data.columns import Column, match_name
from nbsql.data.values import is_mark, marks_mean_missing
from nbsql.errors import Error, notice
from nbsql.model.parameters import LARGEST, Counts, Edges, Parameters
from nbsql.model.spec import NOTHING, PRIOR, Spec
from nbsql.options import ModelOptions, names_of
from nbsql.pipeline import fit
from nbsql.pipeline.fast.bundles import SMALL, Guesses
from nbsql.query.inputs import Shape, columns_read, target_of
from nbsql.query.source import LARGE, SPLIT, Source
from nbsql.sessions.session import Session
from nbsql.train import checks
from nbsql.train.attributes import judge_attributes
from nbsql.train.staged_counts import Scratch
from nbsql.train.survey import choose_features, column_varieties, sampled_varieties

SAMPLE = 20_000  # rows that the bins of a large table come from


class Misled(Exception):
    """A column that was trusted to have few values has many, so its kind must be judged anew."""


class Learner:
    def __init__(self, session: Session, source: Source, spec: Spec, options: ModelOptions) -> None:
        self.session, self.source, self.spec, self.options = session, source, spec, options
        self.sizes: dict[str, int] = {}  # a guess at each column's different values
        self.all_rows = 0  # with a label or not
        self.unlabelled = 0.0

    def survey(self, choose: bool = True) -> None:
        """With `choose`, also leave out identifiers and refuse a hopeless target."""
        session = self.session
        self.all_rows = checks.count_rows(session, self.source)
        if choose and not self.all_rows:
            raise Error(f"There is nothing to learn: {self.source.name} has no rows.")
        if not self.source.long_id:
            self.survey_columns(choose)
        elif choose:
            self.check_classes()
            self.spec = judge_attributes(
                session, self.source, self.spec, self.options, self.all_rows
            )
        checks.refuse_strays(session, self.source, self.spec, labelled=True)

    def survey_columns(self, choose: bool) -> None:
        sample = sampled_varieties(self.session, self.source, self.spec, self.all_rows, choose)
        self.sizes = {name: variety.different for name, variety in sample.items()}
        if not choose:
            return
        self.check_trust(name for name, size in self.sizes.items() if size > FEW_VALUES)
        if self.sizes.get(self.spec.target, 0) > 20:
            self.check_classes()
        candidates = set(self.spec.by_name)
        self.spec, counted = choose_features(
            self.session, self.source, self.spec, self.options, sample, self.all_rows
        )
        self.sizes |= counted
        self.check_trust(candidates - self.spec.by_name.keys())

    def check_classes(self) -> None:
        """Count the classes ahead of all else, and refuse what cannot be learned."""
        self.skip_marked_labels(self.class_rows)
        self.check_target(self.class_rows)

    def check_target(self, class_rows: Mapping[str, float]) -> None:
        trusted = bool(match_name(self.spec.target, names_of(self.options.categorical)))
        checks.check_target(self.spec, class_rows, trusted)

    def skip_marked_labels(self, labels: Collection[str]) -> bool:
        """Among labels such as 0 and 1, NA is no class. Returns whether there was such a mark."""
        real = [label for label in labels if not is_mark(label)]
        if len(real) in (0, len(labels)) or not marks_mean_missing(real):
            return False
        label = self.source.column(target_of(self.source, self.spec)[0].name)
        self.source = self.source.with_column(replace(label, marks_missing=True))
        vars(self).pop("class_rows", None)
        return True

    def check_trust(self, with_many_values: Iterable[str]) -> None:
        guessed = {column.name for column in self.source.columns if column.guessed}
        if guessed.intersection(with_many_values):
            raise Misled

    @cached_property
    def class_rows(self) -> dict[str, float]:
        return checks.class_rows(self.session, self.source, self.spec)

    @property
    def rows(self) -> float:
        return sum(self.class_rows.values())

    @cached_property
    def key(self) -> Column | None:
        """The integer column that names each row, if there is one."""
        source, key = self.source, self.source.integer_key
        if key is None or source.long_id or source.primary_key == (key.name,):
            return key
        # Bins and searches only sample by it, so in a large table it need only be nearly unique.
        rows = SAMPLE if self.all_rows >= LARGE else self.all_rows
        (variety,) = column_varieties(self.session, source.first(rows), [key])
        return key if variety.different == rows else None

    def sampled(self, source: Source, size: int) -> Source:
        columns = columns_read(source, self.spec)
        return source.keyed(columns, self.key, stable=False).sample(size / self.rows)

    def edges(self, source: Source, splits: int = 1, folds: int | None = None) -> list[Edges]:
        """The edges for each split. With `folds`, each split learns from the other folds."""
        options, given = self.options, fit.given_edges(self.spec, self.options)
        names = [name for name in self.spec.treated("bins") if name not in given]
        result = [dict(given) for _ in range(splits)]

        def cut(rows: Source, names: Sequence[str], rule: str, bins: int = options.bins) -> None:
            if names:
                for edges, found in zip(
                    result, self.cut(rows, names, rule, bins, splits, folds), strict=True
                ):
                    edges.update(found)

        rule = "width" if options.binning == "width" else "quantile"
        if names and self.all_rows >= LARGE and self.rows >= LARGE:
            enough = options.bins + (rule == "width")
            cut(self.sampled(source, SAMPLE), names, "quantile", enough)
            # A sample can miss the rare values of a column that has few, so count those in full.
            few = [name for name in names if any(len(e[name]) + 1 < enough for e in result)]
            cut(source, [name for name in names if name not in few and rule == "width"], "range")
            names = few
        cut(source, [*names, *self.spec.treated("gaussian")], rule)
        return result

    def cut(
        self,
        source: Source,
        names: Sequence[str],
        rule: str,
        bins: int,
        splits: int = 1,
        folds: int | None = None,
    ) -> list[Edges]:
        source = fit.bins_stage(source, self.spec, names, rule, bins, folds=folds)
        wanted = ["split" if SPLIT in source.marks else "1", "attribute", "high", "centre"]
        rows = self.session.rows(source.query("Bins", source.select(wanted, "Edges")))
        found: list[dict[str, list[float]]] = [defaultdict(list) for _ in range(splits)]
        for split, name, high, centre in rows:
            if centre is not None or high < LARGEST * 0.99:
                found[split - 1][name].append(float(high if centre is None else centre))
        return [{name: tuple(sorted(each[name])) for name in names} for each in found]

    def counting(
        self, source: Source, spec: Spec, edges: Sequence[Edges], splits: int = 1
    ) -> list[Source]:
        groups = max(2, self.sizes.get(spec.target, 2)) * splits
        guesses = Guesses(self.sizes, self.all_rows * splits, groups)
        parts = self.session.cores if guesses.rows > SMALL else 1
        return fit.bundled_counts(source, spec, edges, guesses, parts)

    def count(
        self, source: Source, spec: Spec, edges: Sequence[Edges], splits: int = 1
    ) -> list[Counts]:
        """The counts of each split that the rows are marked with."""
        names = Shape.of(spec, SPLIT in source.marks).only(fit.COUNT_TYPES)
        wanted = [name if name in names else "0" for name in ("split", *fit.COUNT_TYPES)]
        queries = [
            part.query("AttrClass", part.select(wanted, "AttrClass"))
            for part in self.counting(source, spec, edges, splits)
        ]
        result = [Counts() for _ in range(splits)]
        has_moments, has_given = "total" in names, "given" in names
        rows = self.session.rows_of_all(queries)
        for split, attribute, value, given, label, freq, total, squares in rows:
            if label is None:
                self.unlabelled += float(freq) if attribute == PRIOR else 0
            elif freq:
                counts = result[int(split) - 1 if split else 0]
                cell = (attribute, value, given if has_given else NOTHING, label)
                counts.freq[cell] = float(freq)
                if has_moments and total is not None:
                    counts.moments[cell] = (float(total), float(squares))
        return result

    def structure(self, source: Source) -> tuple[Spec, Edges]:
        """All that is chosen before the counting: the bins, and any pairs and their strengths."""
        if not self.options.searches:
            return self.spec, self.edges(source)[0]
        from nbsql.train import structure

        return structure.search(self, source)

    def learn(self, source: Source, scratch: Scratch | None = None) -> Parameters:
        spec, edges = self.structure(source)
        counts: Counts
        if scratch:
            (counted,) = self.counting(source, spec, [edges])
            counts, self.unlabelled = scratch.fill(counted, Shape.of(spec))
        else:
            (counts,) = self.count(source, spec, [edges])
        parameters = Parameters(spec, edges, counts)
        checks.check_size(parameters, source.dialect.longest_category)
        return parameters

    def learn_from_all(self, scratch: Scratch | None = None) -> Parameters:
        parameters = self.learn(self.source, scratch)
        if self.skip_marked_labels(parameters.classes):
            self.unlabelled = 0.0
            parameters = self.learn(self.source, scratch)
        if any(column.guessed for column in self.source.columns):
            few = parameters.counts.values(FEW_VALUES)
            self.check_trust(parameters.counts.by_attribute.keys() - few.keys())
            self.check_trust([self.spec.target] if len(parameters.classes) > FEW_VALUES else [])
        return parameters

    def note_unlabelled(self, known: bool = True) -> None:
        """Counting comes across the rows without a label, unless it reads through RawData."""
        source = self.source
        if not known or source.costly or not source.dialect.bundle_cells or self.options.searches:
            self.unlabelled = self.all_rows - self.rows
        if self.unlabelled:
            rows = "row that has" if self.unlabelled == 1 else "rows that have"
            notice(f"Left out {self.unlabelled:,.0f} {rows} no label in {self.spec.target!r}.")
