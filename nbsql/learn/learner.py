"""Learns from one set of rows: surveys the columns, finds the bins, and gathers the counts."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from nbsql.columns import Column, match_name
from nbsql.db.session import Session
from nbsql.errors import Error, listed, not_found, notice
from nbsql.knowledge import LARGEST, Counts, Edges, Knowledge
from nbsql.learn import checks
from nbsql.learn.scratch import Scratch
from nbsql.options import ModelOptions, names_of
from nbsql.plan import fit
from nbsql.plan.bundles import SMALL, Guesses
from nbsql.plan.cells import cells
from nbsql.plan.inputs import Shape, bind, columns_read, target_of, term_inputs
from nbsql.plan.source import LARGE, SPLIT, Source
from nbsql.spec import NOTHING, PRIOR, Feature, Spec, Term

SAMPLE = 20_000  # rows that the bins of a large table come from
LEAST_FOR_IDENTIFIERS = 50
MANY_FEATURES = 30  # from here on, counting the rows to size the bundles pays for its scan
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|num|number))$|[a-z](Id|ID|Key|No|Number)$|^(?i:id)_"
)


class Learner:
    def __init__(self, session: Session, source: Source, spec: Spec, options: ModelOptions) -> None:
        self.session, self.source, self.spec, self.options = session, source, spec, options
        self.sizes: dict[str, int] = {}  # distinct values in the first rows
        self.rows_guess = math.inf
        self.unlabelled = 0.0

    def survey(self, choose: bool = True) -> None:
        """With `choose`, also leave out identifiers and refuse a hopeless target."""
        source, spec = self.source, replace(self.spec, pairs=(), missing="skip")
        categories = [Term(name) for name in spec.treated("category")]
        integers = [
            Term(f.name) for f in spec.features if (f.kind, f.treatment) == ("integer", "bins")
        ]
        target, kind = target_of(source, spec)
        label = Feature(spec.target, target.name, kind, "category")
        plain = (
            [replace(f, treatment="category") for f in spec.features] if not source.long_id else []
        )
        spec = replace(spec, features=(*plain, label))
        terms = [*categories, *integers * choose, Term(label.name)]
        head = replace(source, long_id=None).first(most := checks.head_rows(spec))
        inputs = term_inputs(terms, bind(head, spec, terms=terms))
        head = cells(head, spec, "Cells", [], {PRIOR: [], **inputs})
        seen = {
            name: (int(filled), distinct)
            for name, filled, distinct in self.session.rows(
                head.query("Survey", head.render("rows/profile"))
            )
        }
        if not seen and choose:
            raise Error(f"There is nothing to learn: {source.name} has no rows.")
        self.sizes = {name: distinct for name, (_, distinct) in seen.items()}
        rows = seen[PRIOR][0] if seen else 0
        self.rows_guess = rows if rows < most else math.inf
        if rows == most and not (source.indirect or source.costly) and len(terms) > MANY_FEATURES:
            (self.rows_guess,) = self.uniqueness(None)
        if choose:
            if self.sizes[label.name] > 20:
                checks.check_target(self.spec, self.class_rows, self.target_is_trusted)
            if rows >= LEAST_FOR_IDENTIFIERS:
                self.leave_out_identifiers(seen)
        checks.refuse_strays(self.session, source, self.spec, labelled=True)
        if choose and source.long_id:
            present = checks.attributes(self.session, source) if self.options.named else []
            for name in set(self.options.named) - set(present):
                raise not_found("attribute", name, present, source.name)

    @property
    def target_is_trusted(self) -> bool:
        return bool(match_name(self.spec.target, names_of(self.options.categorical)))

    def leave_out_identifiers(self, seen: dict[str, tuple[int, int]]) -> None:
        asked, left_out = self.options.named, {}
        for feature in self.spec.features:
            filled, distinct = seen.get(feature.name, (1, 0))
            enough, column = 1 if feature.is_numeric else 0.8, self.source.column(feature.column)
            if distinct < filled * enough:
                continue
            rows, filled, distinct, *span = self.uniqueness(column, first=LARGE)
            if rows == LARGE and distinct >= filled * enough:
                rows, filled, distinct, *span = self.uniqueness(column)
            if not match_name(feature.name, asked) and filled >= LEAST_FOR_IDENTIFIERS:
                if feature.kind == "text" and distinct >= 0.9 * filled:
                    left_out[feature.name] = f"{distinct / filled:.0%} of its values are distinct"
                    left_out[feature.name] += " (if it is free text, use --text)"
                elif span and distinct == filled and span[0] <= 1.2 * rows:
                    left_out[feature.name] = "it counts the rows"
                elif span and distinct == filled and ID_NAME.search(feature.name):
                    left_out[feature.name] = "it is unique and named like an id"
            if feature.treatment == "category" and feature.name not in left_out:
                self.sizes[feature.name] = distinct
                checks.refuse_size(feature.name, distinct, self.sizes[self.spec.target])
        for name, why in left_out.items():
            notice(f"Left out {name!r} as an identifier: {why}.")
        kept = tuple(feature for feature in self.spec.features if feature.name not in left_out)
        if left_out and not kept:
            raise Error(
                f"Only identifiers are left to learn from: {listed(left_out)}. For free text use"
                " --text, or to keep a column as it is, name it in --features."
            )
        self.spec = replace(self.spec, features=kept)

    def uniqueness(
        self, column: Column | None, distinct: bool = True, first: int | None = None
    ) -> tuple[Any, ...]:
        source = self.source.first(first) if first else self.source
        return checks.uniqueness(self.session, source, column, distinct)

    @cached_property
    def class_rows(self) -> dict[str, float]:
        return checks.class_rows(self.session, self.source, self.spec)

    @property
    def rows(self) -> float:
        return sum(self.class_rows.values())

    @cached_property
    def key(self) -> Column | None:
        """The integer column that names each row. In a large table, rows may share one."""
        return self.integer_key(unique=self.rows < LARGE)

    def integer_key(self, unique: bool) -> Column | None:
        source, key = self.source, self.source.integer_key
        if key is None or source.long_id or source.primary_key == (key.name,):
            return key
        rows, _, distinct, _ = self.uniqueness(key, distinct=unique)
        return key if distinct == rows else None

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
        if names and self.rows_guess >= LARGE and self.rows >= LARGE:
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
        guesses = Guesses(self.sizes, self.rows_guess * splits, groups)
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
        from nbsql.learn import structure

        return structure.search(self, source)

    def learn(self, source: Source, scratch: Scratch | None = None) -> Knowledge:
        spec, edges = self.structure(source)
        counts: Counts
        if scratch:
            (counted,) = self.counting(source, spec, [edges])
            counts, self.unlabelled = scratch.fill(counted, Shape.of(spec))
        else:
            (counts,) = self.count(source, spec, [edges])
        knowledge = Knowledge(spec, edges, counts)
        if "" in knowledge.class_rows and not source.marks:
            notice("Empty labels are a class of their own. To leave them out, use --where.")
        checks.check_size(knowledge, source.dialect.longest_category)
        return knowledge

    def note_unlabelled(self, known: bool = True) -> None:
        """Counting comes across the rows without a label, unless it reads through RawData."""
        source = self.source
        if not known or source.costly or not source.dialect.bundle_cells or self.options.searches:
            rows = self.uniqueness(None)[0]
            self.unlabelled = rows - self.rows
        if self.unlabelled:
            rows = "row that has" if self.unlabelled == 1 else "rows that have"
            notice(f"Left out {self.unlabelled:,.0f} {rows} no label in {self.spec.target!r}.")
