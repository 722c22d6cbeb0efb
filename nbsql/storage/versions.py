"""The versions of the stored formats, and which one a model is written in."""

from nbsql.errors import Error
from nbsql.model.spec import Spec
from nbsql.train.methods import method_named
from nbsql.train.methods.naive import is_counted

VERSION = 2  # the latest, which every file is written in
KNOWN_VERSIONS = ("1", "2")  # as an info table spells them
VERSION_1_TREATMENTS = ("category", "bins", "gaussian", "multinomial", "bernoulli")


def known_version(version: object, place: str) -> int:
    if str(version) not in KNOWN_VERSIONS:
        raise Error(
            f"The model {place} has format version {version!r}, and this nbsql reads versions up"
            f" to {VERSION}. Upgrade nbsql, or fit the model again with --replace."
        )
    return int(str(version))


def has_learned_weights(spec: Spec) -> bool:
    return not is_counted(method_named(spec.method))


def lowest_version(spec: Spec) -> int:
    """What a model's tables are marked with.

    Views and scripts check the mark. So those of an older nbsql go on working after a refit, and
    stop at a model that they would misread.
    """
    has_old_features = all(each.treatment in VERSION_1_TREATMENTS for each in spec.features)
    return 1 if has_old_features and not has_learned_weights(spec) else 2
