"""A first look at the rows: how many there are, and which columns to learn from."""

from collections.abc import Iterable
from dataclasses import replace

from nbsql.data.census import FEW_VALUES
from nbsql.data.columns import Column
from nbsql.errors import Error
from nbsql.model.choosing import build_spec
from nbsql.model.parameters import MOST_CLASSES, Parameters
from nbsql.model.spec import Feature, Spec
from nbsql.options import ModelOptions, names_of, require
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.sources.checks import count_rows, refuse_strays
from nbsql.train.attributes import judge_attributes
from nbsql.train.dates_in_text import settle_calendars
from nbsql.train.identifiers import doubtful_features, leave_out_identifiers, may_count_rows
from nbsql.train.labels import MANY_CLASSES, Labels, check_target
from nbsql.train.methods import method_named
from nbsql.train.one_reading import read_once
from nbsql.train.training import Training
from nbsql.train.varieties import sampled_varieties


class WrongGuess(Exception):
    """A column that was trusted to have few values has many, so its kind must be judged anew."""


def spec_for(source: Source, options: ModelOptions) -> Spec:
    """From the options and the columns' kinds alone."""
    require(options.target, "Name the column that holds the class with --target.")
    if not source.long:
        target = source.column(options.target)
        spec = build_spec(options, source.name, target, source.columns, source.key_names)
        return method_named(options.method).adjusted(spec)
    require(
        not (options.weight or options.text) and options.method != "tan",
        "--long rows cannot be used with --weight, --text or --method tan.",
    )
    options = replace(options, exclude=names_of(options.exclude) + names_of(source.split.group))
    # Attributes are data here, so only those that the options name are known beforehand.
    columns = [Column(name, "text") for name in dict.fromkeys([*options.named, options.target])]
    target = Column(options.target, source.long.value.kind)
    return build_spec(options, source.name, target, columns, long=True)


def survey(session: Session, source: Source, spec: Spec, options: ModelOptions) -> Training:
    """Leaves out identifiers, and refuses a hopeless target or a cell that does not parse."""
    if source.dialect.tuning.is_metered and not source.long:
        return survey_in_one_reading(session, source, spec, options)
    all_rows = count_rows(session, source)
    refuse_no_rows(source, all_rows)
    training = Training(session, Labels(session, source, spec), spec, options, all_rows)
    if source.long:
        training = with_classes_checked(training)
        training = replace(training, spec=judge_attributes(training))
    else:
        training = survey_columns(training)
    training = replace(training, spec=settle_calendars(training))
    refuse_strays(session, training.source, training.spec, labelled=True)
    return training


def refuse_no_rows(source: Source, rows: int) -> None:
    if not rows:
        raise Error(f"There is nothing to learn: {source.name} has no rows{source.narrowing}.")


def features_to_count(spec: Spec) -> list[Feature]:
    """Those that could be identifiers, or have too many values."""
    return [f for f in spec.features if f.treatment == "category" or may_count_rows(f)]


def survey_columns(training: Training) -> Training:
    spec, source = training.spec, training.source
    features = features_to_count(spec)
    sample = sampled_varieties(training.session, source, spec, features, training.all_rows)
    sizes = {name: variety.different for name, variety in sample.items()}
    check_guesses(source, [name for name, size in sizes.items() if size > FEW_VALUES])
    training, classes = replace(training, sizes=sizes), sizes.get(spec.target, 0)
    if classes > MANY_CLASSES:
        training = with_classes_checked(training)
    training = leave_out_identifiers(training, doubtful_features(training, sample), classes)
    check_guesses(source, spec.by_name.keys() - training.spec.by_name.keys())
    return training


def survey_in_one_reading(
    session: Session, source: Source, spec: Spec, options: ModelOptions
) -> Training:
    """A sample would cost as much as all the rows. Only a refusal reads them again."""
    numbers = [source.column(spec.by_name[name].column) for name in spec.treated("bins")]
    if source.integer_key:
        numbers.append(source.integer_key)
    found = read_once(session, source, spec, features_to_count(spec), numbers)
    refuse_no_rows(source, found.all_rows)
    sizes = {feature.name: variety.different for feature, variety in found.varieties.items()}
    sizes[spec.target] = found.classes
    labels = Labels(session, source, spec, found.labelled_rows)
    training = Training(session, labels, spec, options, found.all_rows, sizes, found.estimates)
    if found.classes > MOST_CLASSES:
        training = with_classes_checked(training)
    training = leave_out_identifiers(training, found.varieties, found.classes)
    training = replace(training, spec=settle_calendars(training))
    if found.has_strays:
        refuse_strays(session, training.source, training.spec, labelled=True)
    return training


def survey_more_rows(session: Session, source: Source, model: Parameters) -> Training:
    """For update and forget, where the model has settled the features and knows their sizes."""
    spec, all_rows = model.spec, count_rows(session, source)
    sizes = {name: len(model.counts.of(name)) for name in spec.treated("category")}
    sizes[spec.target] = len(model.classes)
    refuse_strays(session, source, spec, labelled=True)
    return Training(session, Labels(session, source, spec), spec, ModelOptions(), all_rows, sizes)


def with_classes_checked(training: Training) -> Training:
    """Counts the classes ahead of all else, and refuses what cannot be learned."""
    training = replace(training, labels=training.labels.without_marks(training.class_rows))
    check_target(training.spec, training.options, training.class_rows)
    return training


def check_guesses(source: Source, with_many_values: Iterable[str]) -> None:
    guessed = {column.name for column in source.columns if column.guessed}
    if guessed.intersection(with_many_values):
        raise WrongGuess
