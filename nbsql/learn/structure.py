"""Chooses the bins, pairs and strengths of a model that is more than naive."""

from dataclasses import replace

from nbsql.errors import missing_extra
from nbsql.knowledge import Edges
from nbsql.learn import supervised, tan
from nbsql.learn.learner import Learner
from nbsql.learn.sample import Sample
from nbsql.plan.source import Source
from nbsql.spec import Spec


def search(learner: Learner, source: Source) -> tuple[Spec, Edges]:
    spec = learner.spec
    if spec.method == "tuned":
        try:
            from nbsql.learn.tuned import tune
        except ImportError:
            raise missing_extra("--method tuned", "tuned") from None
        return tune(Sample(learner, source))
    sample = Sample(learner, source)
    if learner.options.binning == "supervised":
        supervised.cut_by_class(sample)
    else:
        (sample.edges,) = learner.edges(source)
    return replace(spec, pairs=tan.tree(sample) if spec.method == "tan" else ()), sample.edges
