"""The steps that learn a tuned model."""

from contextlib import closing

from nbsql.model.parameters import Learned, Parameters
from nbsql.model.spec import NOTHING, PRIOR
from nbsql.query.relation import Relation
from nbsql.train.counting import count
from nbsql.train.limits import check_limits
from nbsql.train.methods.tuned.axes import Axis, axes_of
from nbsql.train.methods.tuned.bins import find_bins
from nbsql.train.methods.tuned.cells import Coding
from nbsql.train.methods.tuned.descent import Descent
from nbsql.train.methods.tuned.draw import Census, Draw
from nbsql.train.methods.tuned.effects import prior_effect, single_effect
from nbsql.train.methods.tuned.interactions import Search
from nbsql.train.methods.tuned.one_thread import one_thread
from nbsql.train.methods.tuned.passes import Passes
from nbsql.train.methods.tuned.result import finished_model
from nbsql.train.methods.tuned.staging import Staging
from nbsql.train.training import Training

# The most passes in each round. Before a round, the variances are estimated anew.
ROUNDS_FOR_SINGLES = (5, 4, 4)
ROUNDS_FOR_PAIRS = (4, 4)
ROUNDS_FOR_TRIPLES = (4, 4)

ROWS_FOR_BINS = 30_000
USUAL_ROWS = 250_000
ROWS_FOR_EACH_CELL = 30  # so a category of many values draws more
LEAST_ROWS = 50_000
MOST_LOOKUPS = 40_000_000  # rows times features, so a wide table draws fewer


def learn(training: Training, rows: Relation) -> Parameters:
    census = Census.of(training, rows)
    bins = find_bins(training, rows, census.draw(ROWS_FOR_BINS))
    (counts,) = count(training, rows, bins.spec, [bins.edges])
    counted = Parameters(bins.spec, bins.edges, counts)
    check_limits(counted, rows.dialect.limits)
    if len(counted.classes) < 2:  # one side of a split, or a fit that is about to be refused
        certain = {(NOTHING, NOTHING): [0.0] * len(counted.classes)}
        return Parameters(bins.spec, bins.edges, counts, Learned({PRIOR: certain}))

    axes = axes_of(counted, bins.buckets, is_long=rows.source.long is not None)
    draw = census.draw(rows_worth_drawing(counted, axes))
    drawn = draw.of(training, rows)
    with one_thread, closing(Staging(training)) as staging:
        passes = Passes(staging, drawn, Coding.of(drawn, counted, axes))
        descent = learn_effects(passes, counted, axes, draw)
    return finished_model(counted, descent.effects, draw)


def rows_worth_drawing(counted: Parameters, axes: list[Axis]) -> float:
    cells = sum(axis.size for axis in axes)
    wanted = max(USUAL_ROWS, ROWS_FOR_EACH_CELL * cells)
    lookups_per_row = sum(counted.counts.freq.values()) / sum(counted.class_rows.values())
    return max(LEAST_ROWS, min(wanted, MOST_LOOKUPS / lookups_per_row))


def learn_effects(passes: Passes, counted: Parameters, axes: list[Axis], draw: Draw) -> Descent:
    drawn_rows = [rows * draw.share(label) for label, rows in counted.class_rows.items()]
    prior = prior_effect(drawn_rows)
    singles = [single_effect(axis, prior.width) for axis in axes]
    descent = Descent(passes)
    descent.add([prior, *singles], ROUNDS_FOR_SINGLES)

    search = Search.among(singles, counted.spec)
    pairs = search.best_pairs(descent)
    descent.add(pairs, ROUNDS_FOR_PAIRS)
    descent.add(search.best_triples(descent, pairs), ROUNDS_FOR_TRIPLES)
    return descent
