"""A script that uses a model may be given the options of its fit, but none that contradict it."""

from nbsql.api.requests import ChangeScriptRequest, ScoreScriptRequest
from nbsql.api.stored import OpenModel
from nbsql.data.columns import match_name
from nbsql.data.values import key_of
from nbsql.errors import UsageError, listed, notice
from nbsql.model.parameters import Parameters
from nbsql.model.spec import CALENDAR, Spec, Treatment
from nbsql.options import ModelOptions, Names, flag_of, names_of
from nbsql.train.methods import method_named

NOT_RECORDED = ("binning", "bins")  # a model holds its edges, and not how they were found
SHAPE_THE_WEIGHTS = ("smoothing", "floor", "alpha", "priors")


def refuse_contradictions(
    request: ScoreScriptRequest | ChangeScriptRequest, model: OpenModel
) -> None:
    parameters = model.parameters
    method = parameters.spec.method
    method_named(method).refuse_idle_options(method, request.given)
    for name, agrees in agreement(request.learning, parameters).items():
        if name in request.given and not agrees:
            raise UsageError(
                f"{flag_of(name)} contradicts the model {model.name}, which was fitted otherwise."
                " Leave it out, or fit the model again."
            )


def refuse_binning(request: ScoreScriptRequest) -> None:
    for name in NOT_RECORDED:
        if name in request.given:
            raise UsageError(
                f"{flag_of(name)} has no effect: the model has its bins. Leave it out."
            )


def refuse_other_classes(classes: Names, model: OpenModel) -> None:
    known = model.parameters.classes
    kind = model.parameters.spec.target_kind
    named = {key_of(label, kind, "--classes") for label in names_of(classes)}
    if named and named != set(known):
        raise UsageError(
            f"--classes contradicts the model {model.name}, whose classes are {listed(known)}."
            " Leave it out."
        )


def note_unchecked(request: ScoreScriptRequest) -> None:
    """Blind, the options of the fit describe the columns, and the rest cannot be compared."""
    idle = [flag_of(name) for name in NOT_RECORDED + SHAPE_THE_WEIGHTS if name in request.given]
    if idle:
        notice(
            "The script scores with the bins and weights that the model's tables hold, whatever"
            f" is given as {', '.join(idle)}."
        )


def agreement(options: ModelOptions, model: Parameters) -> dict[str, bool]:
    """For each option that a model records, whether a fit with this value could have made it."""
    spec = model.spec
    words = spec.texts
    return {
        "target": is_named(options.target, spec.target),
        "features": chosen_features(options, spec) == columns_of(spec),
        "exclude": spelt_as_in(spec, options.exclude).isdisjoint(columns_of(spec)),
        "numeric": are_treated(options.numeric, ("bins", "gaussian"), options, spec),
        "categorical": are_treated(options.categorical, ("category",), options, spec),
        "gaussian": are_treated(options.gaussian, ("gaussian",), options, spec),
        "calendar": are_treated(options.calendar, tuple(CALENDAR), options, spec),
        "text": are_treated(options.text, ("multinomial", "bernoulli"), options, spec),
        "text_model": all(spec.by_name[name].treatment == options.text_model for name in words),
        "edges": has_edges(options, model),
        "smoothing": options.smoothing == spec.smoothing or is_word_default(options, spec),
        "floor": float(options.floor) == spec.floor,
        "alpha": float(options.alpha or 1) in (spec.alpha, spec.word_alpha if words else None),
        "priors": has_priors(options, spec),
        "missing": options.missing == spec.missing,
        "weight": is_named(options.weight, spec.weight),
        "method": options.method == spec.method,
    }


def is_named(given: str | None, column: str | None) -> bool:
    return bool(given and column and match_name(given, [column]))


def is_word_default(options: ModelOptions, spec: Spec) -> bool:
    """Words have a smoothing of their own, which is all that a model of only words uses."""
    only_words = all(feature.is_words for feature in spec.features)
    return only_words and options.smoothing == spec.word_smoothing


def columns_of(spec: Spec) -> set[str]:
    """Options name columns, and one column may give several features."""
    return {feature.column for feature in spec.features}


def spelt_as_in(spec: Spec, names: Names) -> set[str]:
    known = [*sorted(columns_of(spec)), spec.target]
    return {match_name(name, known) or name for name in names_of(names)}


def chosen_features(options: ModelOptions, spec: Spec) -> set[str]:
    chosen = spelt_as_in(spec, options.features) | spelt_as_in(spec, options.text)
    return chosen - left_out(options, spec)


def left_out(options: ModelOptions, spec: Spec) -> set[str]:
    """The columns that an option may name though they are no features."""
    names = spelt_as_in(spec, options.exclude) | {spec.target}
    return names | {spec.weight} if spec.weight else names


def are_treated(
    names: Names, treatments: tuple[Treatment, ...], options: ModelOptions, spec: Spec
) -> bool:
    for name in spelt_as_in(spec, names) - left_out(options, spec):
        if found := {each.treatment for each in spec.features if each.column == name}:
            if found.isdisjoint(treatments):
                return False
        elif not (options.features or (spec.long and "category" in treatments)):
            return False
    return True


def has_edges(options: ModelOptions, model: Parameters) -> bool:
    given = options.given_edges()
    binned = model.spec.treated("bins")
    for name, edges in given.items():
        feature = match_name(name, binned)
        if feature and model.edges[feature] != edges:
            return False
    return are_treated(list(given), ("bins", "gaussian"), options, model.spec)


def has_priors(options: ModelOptions, spec: Spec) -> bool:
    shares = {
        key_of(label, spec.target_kind, "--priors"): share
        for label, share in options.given_priors().items()
    }
    return shares == spec.priors and (options.priors == "uniform") == spec.uniform
