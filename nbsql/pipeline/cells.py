"""Makes rows vertical: a cell for each row and attribute, with each number put in its bin.

A cell has the columns attribute and val, and where they are needed:
    given   the keys of a pair's parents
    x       a number, on its way to a bin or a Gaussian
    shown   the value as the user has it
"""

from collections.abc import Sequence
from dataclasses import dataclass

from nbsql.data.columns import Table
from nbsql.data.values import MARKS, UNSPACED
from nbsql.model.spec import BY_CHARACTER, MISSING, NOTHING, PRIOR, Feature, Spec
from nbsql.pipeline.fan_out import fan_out
from nbsql.pipeline.inputs import Input, TermInputs, given_key
from nbsql.pipeline.long_cells import (
    calendar_attributes,
    long_calendar_key,
    long_number,
    long_value,
    refuse_unfit_for_long,
)
from nbsql.pipeline.shape import Shape
from nbsql.pipeline.shown import shown_values
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import aliased, only_if
from nbsql.query.relation import SPLIT, Relation
from nbsql.query.source import Long
from nbsql.query.sql import Sql, sql
from nbsql.query.stages import union_all

ATTRIBUTE = Sql("attribute")
VAL, GIVEN, X, SHOWN = Sql("val"), Sql("given"), Sql("x"), Sql("shown")


@dataclass(frozen=True, kw_only=True)
class Cells:
    """The stage to be made."""

    spec: Spec
    terms: TermInputs  # of wide rows. Long rows bring their attributes with them.
    name: str = "Cells"
    keep: Sequence[Sql] = ()  # the marks that each cell takes from its row
    bins: Sql | None = None
    only_numbers: Sequence[str] = ()  # just these attributes, with no bins yet
    shown: bool = False
    any_attribute: bool = False  # only the model's tables know the attributes of long rows
    word_rule_in: Table | None = None  # and how words are split

    def add_to(self, rows: Relation) -> Relation:
        selects = self.of_columns(rows) + self.of_words(rows)
        if rows.source.long:
            selects.append(self.of_long_rows(rows, rows.source.long))
            parts = [] if self.only_numbers else self.spec.calendar
            selects += [self.of_long_dates(rows, rows.source.long, part) for part in parts]
        name = f"{self.name}Unbinned" if self.bins else self.name
        comment = sql("-- {}: the rows made vertical, with a row for each attribute.", Sql(name))
        rows = rows.with_stage(name, sql("{}\n{}", comment, union_all(selects)))
        if not self.bins:
            return rows
        return rows.add(
            self.name,
            "pipeline/cells/binned",
            name=Sql(self.name),
            unbinned=Sql(name),
            keep=self.keep,
            shape=Shape.of(self.spec, split=SPLIT in self.keep),
            shown=self.shown,
            bins=self.bins,
        )

    def cell(self, dialect: Dialect, own: dict[Sql, Sql]) -> dict[Sql, Sql]:
        """The columns that this stage has, each with its `own` expression or else a blank."""
        blanks = {VAL: dialect.null("text")}
        if self.spec.pairs:
            blanks[GIVEN] = dialect.literal(NOTHING)
        if self.bins or self.only_numbers:
            blanks[X] = dialect.null("double")
        if self.shown:
            blanks[SHOWN] = dialect.null("text")
        return {name: own.get(name, blank) for name, blank in blanks.items()}

    def of_columns(self, rows: Relation) -> list[Sql]:
        dialect = rows.dialect
        cells = {
            name: self.cell(dialect, self.term_cell(dialect, inputs))
            for name, inputs in self.terms.items()
            if not inputs or inputs[0].feature.treatment != "multinomial"
        }
        if not cells:
            return []
        if self.shown:
            for name, text in shown_values(rows.source, self.spec, self.terms).items():
                cells[name][SHOWN] = text
        if dialect.can(dialect.join_own_rows):
            return [self.of_own_rows(rows, cells)]
        attributes = fan_out(dialect, list(cells))
        columns = {}
        for name in self.cell(dialect, {}):
            choices = [cell[name] for cell in cells.values()]
            all_alike = len(set(choices)) == 1
            columns[name] = choices[0] if all_alike else attributes.pick(choices, is_text=name != X)
        select = rows.render(
            "pipeline/cells/columns",
            rows=rows.rows,
            keep=[*self.keep, attributes.attribute()],
            columns=aliased(columns),
            attributes=attributes.join(),
        )
        return [select]

    def of_own_rows(self, rows: Relation, cells: dict[str, dict[Sql, Sql]]) -> Sql:
        """With each attribute's cell written out as a row, so that no CASE has to pick it."""
        dialect = rows.dialect
        first, *others = [
            {ATTRIBUTE: dialect.literal(name), **cell} for name, cell in cells.items()
        ]
        exact = [
            each if name == X else dialect.exact_constant(each) for name, each in first.items()
        ]
        listed = [exact, *(list(cell.values()) for cell in others)]
        attribute, *columns = [sql("a.{}", name) for name in first]
        return rows.render(
            "pipeline/cells/columns",
            rows=rows.rows,
            keep=[*self.keep, attribute],
            columns=columns,
            attributes=dialect.join_own_rows(list(first), listed),
        )

    def term_cell(self, dialect: Dialect, inputs: Sequence[Input]) -> dict[Sql, Sql]:
        nothing = dialect.literal(NOTHING)
        if not inputs:  # the prior
            return {VAL: nothing}
        own, parents = inputs[0], inputs[1:]
        if own.feature.is_words:  # marks that the row has a text, whatever its words
            return {VAL: only_if(sql("{} IS NOT NULL", own.cell.value), nothing)}
        cell = {GIVEN: given_key(dialect, [parent.key() for parent in parents])}
        if own.has_key:
            cell[VAL] = own.key()
        elif own.counts_missing:
            cell[VAL] = dialect.literal(MISSING)  # until a bin is found for the number
        if own.has_number:
            cell[X] = own.cell.number()
        return cell

    def of_words(self, rows: Relation) -> list[Sql]:
        texts = [inputs[0] for inputs in self.terms.values() if inputs]
        rules = [False, True] if self.word_rule_in else [self.spec.splits_characters]
        return [
            self.words_of(rows, text, by_character)
            for text in texts
            if text.feature.is_words
            for by_character in rules
        ]

    def words_of(self, rows: Relation, text: Input, by_character: bool) -> Sql:
        dialect = rows.dialect
        word = dialect.each_word(words(text, by_character))
        cell = self.cell(dialect, {VAL: Sql("word"), SHOWN: Sql("word")})
        return rows.render(
            "pipeline/cells/words",
            rows=rows.rows,
            columns=[*self.keep, *aliased({ATTRIBUTE: dialect.literal(text.name), **cell})],
            word=[*self.keep, word.item],
            unnesting=word.join,
            info=self.word_rule_in,
            family="%" + BY_CHARACTER,
            by_character=by_character,
        )

    def of_long_rows(self, rows: Relation, long: Long) -> Sql:
        dialect, spec = rows.dialect, self.spec
        refuse_unfit_for_long(dialect, spec)
        own = {
            VAL: long_value(dialect, spec, knows_numbers=not self.any_attribute),
            X: Sql("v.x") if self.any_attribute else long_number(dialect, spec),
            SHOWN: Sql("v.val"),
        }
        listed = [] if spec.long or self.any_attribute else list(spec.by_name)
        replaced = [] if self.any_attribute else calendar_attributes(spec)
        return rows.render(
            "pipeline/cells/long",
            rows=rows.rows,
            keep=[*self.keep, Sql("v.attribute")],
            columns=aliased(self.cell(dialect, own)),
            id=rows.cell(long.id).value,
            skipped=list(filter(None, [PRIOR, spec.target, *spec.excluded, *replaced])),
            only=self.only_numbers or listed,
        )

    def of_long_dates(self, rows: Relation, long: Long, part: Feature) -> Sql:
        dialect = rows.dialect
        cell = self.cell(dialect, {VAL: long_calendar_key(dialect, part), SHOWN: Sql("v.val")})
        return rows.render(
            "pipeline/cells/long_calendar",
            rows=rows.rows,
            columns=[*self.keep, *aliased({ATTRIBUTE: dialect.literal(part.name), **cell})],
            id=rows.cell(long.id).value,
            attribute=part.column,
        )


def words(text: Input, by_character: bool) -> Sql:
    dialect = text.cell.dialect
    # Engines disagree on the lower case of the dotted I.
    plain = sql("REPLACE({}, {}, 'i')", dialect.to_text(text.cell.value), dialect.literal("İ"))
    if by_character:
        plain = dialect.spaced(plain, dialect.literal(f"([{UNSPACED}][{MARKS}]*)"))
    found = dialect.words(plain, dialect.literal(f"[{dialect.letters}{MARKS}]+"))
    return dialect.distinct_words(found) if text.feature.treatment == "bernoulli" else found
