"""The stages that score: Fit, in its fast or its vertical form, and the Decision."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from nbsql.data.columns import Column
from nbsql.errors import UsageError
from nbsql.model.parameters import Edges, Weights
from nbsql.model.spec import PRIOR, Spec
from nbsql.options import DecisionOptions
from nbsql.pipeline.cells import cells, with_bins
from nbsql.pipeline.fast.lookups import Code, Lookup, inline_lookups, table_lookups
from nbsql.pipeline.fit import WEIGHT_TYPES
from nbsql.query.inputs import Input, Shape, bind, term_inputs
from nbsql.query.source import CLASS, ROW, SPLIT, Source
from nbsql.query.sql import Sql


@dataclass(frozen=True)
class Scorer:
    """Where the weights are: written into the SQL, one set for each split, or in relations."""

    spec: Spec
    classes: Sequence[str] = ()  # empty where only the database knows them
    positive: str | None = None
    inline: Sequence[Weights] = ()
    relations: dict[str, Sql] = field(default_factory=dict)  # bins, priors and weights
    edges: Edges | None = None  # to write into SQL over relations
    guards: Sequence[Sql] = ()
    blind: bool = False  # the spec is only what the user declared
    vertical: bool = False  # use the article's form even where the fast one would do

    @classmethod
    def of(cls, splits: Sequence[Weights], positive: str | None = None) -> "Scorer":
        return cls(splits[0].parameters.spec, splits[0].classes, positive, inline=splits)

    @property
    def can_rule_out(self) -> bool:
        return self.blind or self.spec.smoothing == "none"

    @property
    def shape(self) -> Shape:
        shape = Shape.of(self.spec, len(self.inline) > 1)
        return replace(shape, moments=True) if self.blind and self.relations.get("bins") else shape

    def terms(self, source: Source) -> dict[str, list[Input]]:
        edges = [weights.parameters.edges for weights in self.inline]
        edges += [] if self.edges is None else [self.edges]
        inputs = bind(source, self.spec, edges, self.spec.scoring_terms)
        if self.blind:  # the model's tables say whether a number is binned, and NULL counted
            inputs = {
                name: replace(one, has_key=True, counts_missing=True)
                for name, one in inputs.items()
            }
        return {PRIOR: [], **term_inputs(self.spec.scoring_terms, inputs)}


def decide(
    source: Source,
    scorer: Scorer,
    decision: DecisionOptions,
    carry: dict[Sql, Sql],
    columns: Sequence[Column] = (),
    wanted: Sequence[Sql] = (),
    absolute: bool = False,
    reused: bool = False,
) -> tuple[Source, bool]:
    """Stages up to Decision, and whether they are vertical.

    `carry` are expressions over `columns` to take along. Decision has the scores s1, s2, ... of
    the `wanted` classes, which only differ from the true ones by a constant unless `absolute`.
    """
    count = len(scorer.classes)
    if decision.threshold and count and not decision.cutoff and decision.threshold <= 1 / count:
        raise UsageError(
            f"--threshold {decision.threshold} can have no effect: the best of {count} classes"
            f" always has a probability of at least {1 / count:.3g}."
        )
    terms = scorer.terms(source)
    lookups = fast_lookups(source, scorer, terms, absolute)
    facts = {"cutoff": decision.cutoff, "positive": scorer.positive, "carry": carry}
    if lookups:
        if staged := needs_coding(source, scorer, lookups, len(carry)):
            source = coded(source, scorer, lookups, carry)
        source = source.add(
            "score/fit_lookup",
            lookups=lookups,
            staged=staged,
            classes=scorer.classes,
            weights=scorer.relations.get("weights"),
            reused=reused,
            **facts,
        )
    else:
        source, _ = vertical_fit(source, scorer, columns, cutoff=decision.cutoff)
        source = source.add("score/odds_vertical", wanted=wanted, **facts)
    facts = {"cutoff": decision.cutoff, "threshold": decision.threshold}
    return source.add("score/decision", can_rule_out=scorer.can_rule_out, **facts), not lookups


def fast_lookups(
    source: Source, scorer: Scorer, terms: dict[str, list[Input]], absolute: bool
) -> list[Lookup]:
    """The lookups, or none where only the vertical form will do."""
    spec = scorer.spec
    if scorer.vertical or source.long_id or spec.treated("multinomial", "bernoulli"):
        return []
    if scorer.inline:
        relative = not (absolute or scorer.can_rule_out)
        lookups = inline_lookups(source.dialect, terms, scorer.inline, relative)
    elif scorer.classes and not spec.treated("gaussian"):
        lookups = table_lookups(terms)
    else:
        return []
    return lookups if sum(each.joined for each in lookups) <= source.dialect.most_joins + 1 else []


def codes_of(lookups: Sequence[Lookup]) -> list[Code]:
    return list({code.input.name: code for each in lookups for code in each.codes}.values())


def needs_coding(source: Source, scorer: Scorer, lookups: Sequence[Lookup], carried: int) -> bool:
    """Not if the codes would not fit in a row, or if each would be used too little to pay."""
    dialect, codes = source.dialect, len(codes_of(lookups))
    uses = sum((len(scorer.classes) - each.first_class) * len(each.codes) for each in lookups)
    direct = not dialect.element and uses <= 2 * codes and len(scorer.inline) == 1
    return bool(scorer.guards) or not (direct or codes + carried >= dialect.most_columns)


def coded(
    source: Source, scorer: Scorer, lookups: Sequence[Lookup], carry: dict[Sql, Sql]
) -> Source:
    return source.add(
        "score/coded",
        codes=codes_of(lookups),
        carry=carry,
        guards=scorer.guards,
        split=len(scorer.inline) > 1,
        bins=scorer.relations.get("bins"),
    )


def vertical_fit(
    source: Source,
    scorer: Scorer,
    columns: Sequence[Column],
    cutoff: float | None = None,
    explaining: bool = False,
) -> tuple[Source, dict[str, Sql]]:
    """The stages from Numbered to Best, and the relations that hold the model."""
    terms = scorer.terms(source)
    relations = dict(scorer.relations)
    if scorer.inline:
        source = inline_relations(source, scorer)
        source, bins = with_bins(source, scorer.spec, scorer.inline[0].parameters.edges)
        relations = {"priors": Sql("Classes"), "weights": Sql("Weights")}
        relations |= {"bins": bins} if bins else {}
    read = [source.column(one.column.name) for each in terms.values() for one in each]
    read += filter(None, [source.long_id])
    ids = [column for column in columns if column in source.ids and column.kind != "other"]
    once = source.dialect.can_materialize
    order = () if once and not source.long_id else list(dict.fromkeys([*ids, *read]))
    source = source.numbered("Numbered", ROW, [*columns, *read], None, order, True, scorer.guards)
    keep = [mark for mark in source.marks if mark in (ROW, SPLIT, CLASS)]
    bins = relations.get("bins")
    source = cells(source, scorer.spec, "Inputs", keep, terms, bins, (), explaining, scorer.blind)
    source = source.add(
        "score/fit_vertical",
        keep=keep,
        shape=replace(scorer.shape, split=SPLIT in keep),
        classes=relations["priors"],
        weights=relations["weights"],
        cutoff=cutoff,
        positive=scorer.positive,
    )
    return source, relations


def inline_relations(source: Source, scorer: Scorer) -> Source:
    shape = scorer.shape
    weight_rows: list[tuple[object, ...]] = []
    class_rows: list[tuple[object, ...]] = []
    for split, weights in enumerate(scorer.inline, 1):
        prefix = (split,) * shape.split
        class_rows += [(*prefix, label, rank) for rank, label in enumerate(weights.classes, 1)]
        for attribute, by_value in weights.cells.items():
            gaussians: Sequence[tuple[object, object]]
            gaussians = weights.gaussians.get(attribute) or [(None, None)] * len(weights.classes)
            weight_rows += [
                (*prefix, attribute, *key[: 1 + shape.pairs], label, weight, *bell * shape.moments)
                for key, by_class in by_value.items()
                for label, weight, bell in zip(weights.classes, by_class, gaussians, strict=True)
            ]
    weight_types = shape.only({k: v for k, v in WEIGHT_TYPES.items() if k != "probability"})
    class_types = shape.only({"class": "text", "class_rank": "integer"})
    source = source.with_constants("Classes", class_types, class_rows)
    return source.with_constants("Weights", weight_types, weight_rows)
