"""Chooses the bins, pairs and strengths of a model that is more than naive."""

from dataclasses import replace

from nbsql.errors import missing_extra
from nbsql.model.parameters import Edges
from nbsql.model.spec import Spec
from nbsql.query.source import Source
from nbsql.train import supervised
from nbsql.train.learner import Learner
from nbsql.train.methods import tan
from nbsql.train.sample import Sample


def search(learner: Learner, source: Source) -> tuple[Spec, Edges]:
    spec = learner.spec
    if spec.method == "tuned":
        try:
            from nbsql.train.methods.tuned.strengths import tune
        except ImportError:
            raise missing_extra("--method tuned", "tuned") from None
        return tune(Sample(learner, source))
    sample = Sample(learner, source)
    if learner.options.binning == "supervised":
        supervised.cut_by_class(sample)
    else:
        (sample.edges,) = learner.edges(source)
    return replace(spec, pairs=tan.tree(sample) if spec.method == "tan" else ()), sample.edges
