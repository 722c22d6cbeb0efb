"""How an engine spells what nbsql reads. This base class is standard SQL."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, override

from nbsql.data.columns import Form, Table
from nbsql.errors import Error
from nbsql.query.expressions import all_of, case, choose
from nbsql.query.facts import (
    Client,
    ColumnType,
    ConstantsStyle,
    Limits,
    Transactions,
    Tuning,
    Types,
)
from nbsql.query.sql import LITERAL, NULL, Piece, Sql, checked, join, raw, sql

Constant = str | float | None

CONTROL = r"\x00-\x1f\x7f"
# The middle of {{, {% or {#. A literal is cut there, since dbt would take them for its own.
JINJA_OPENING = re.compile(r"(?<=\{)(?=[{%#])")


def optional[Spelling: Callable[..., object]](spelling: Spelling) -> Spelling:
    """Marks what an engine lacks until it overrides it. Callers ask `dialect.can` first."""
    vars(spelling)["is_lacking"] = True
    return spelling


class Unnested(NamedTuple):
    """A row for each item of a list."""

    item: Sql
    join: Sql = Sql()  # what FROM needs for that, if anything


class Dialect:
    """Code asks a dialect what it can do, and never which one it is."""

    name = "standard"
    types = Types(double="DOUBLE PRECISION")
    limits = Limits(name_bytes=30, category_length=255)
    tuning = Tuning(rereads_dearly=True)
    transactions = Transactions()
    client = Client()

    name_quotes = '""'
    unnameable = CONTROL  # characters that a new column's name cannot hold
    mangled = ""  # characters that a literal or a client would alter
    constants_style: ConstantsStyle = "few unions"
    from_nothing = Sql()  # ends a SELECT that reads no table
    ln = Sql("LN")
    union = Sql("UNION")  # that drops repeated rows
    letters = r"\p{L}\p{Nd}"  # inside the brackets of a regular expression
    barrier = Sql()  # ends a subquery, so that its expressions are not computed anew at each use
    can_materialize = False  # WITH takes AS MATERIALIZED and AS NOT MATERIALIZED
    has_empty_text = True  # or else '' is NULL
    can_nest_with = True  # a subquery may have a WITH of its own
    narrows_float_literals = False  # to the type of a decimal that they are compared with
    left_joins_need_equality = False  # between the two sides, among their conditions
    row_id = Sql()  # a cheap integer that names a row of a base table
    random = Sql()  # from 0 to 1, anew for each row

    @override
    def __init_subclass__(cls, adds_facts: bool = False) -> None:
        """mypy checks the methods that are marked @override, and this checks the rest."""
        for name in vars(cls):
            is_known = any(hasattr(base, name) for base in cls.__bases__)
            if not (is_known or adds_facts or name.startswith("_")):
                raise TypeError(f"{cls.__name__}.{name} overrides nothing. Is it misspelt?")

    def can(self, spelling: Callable[..., object]) -> bool:
        return not hasattr(spelling, "is_lacking")

    # ---- Names and literals ----

    def identifier(self, name: str | Table) -> Sql:
        parts = name.parts if isinstance(name, Table) else (name,)
        return raw(".".join(map(self.quote_name, parts)))

    def quote_name(self, name: str) -> str:
        if len(name.encode()) > self.limits.name_bytes:
            raise Error(
                f"The name {name!r} is longer than the {self.limits.name_bytes} bytes that"
                f" {self.name} allows. Choose a shorter one."
            )
        left, right = self.name_quotes[0], self.name_quotes[-1]
        return left + name.replace(right, right * 2) + right

    def literal(self, value: Constant) -> Sql:
        if isinstance(value, str):
            return text_literal(self, str(value))
        if isinstance(value, float):
            return self.quote_float(value)
        return NULL if value is None else checked(value)

    def literals(self, values: Iterable[Constant]) -> Sql:
        return Sql(", ".join(map(self.literal, values)))

    def quote_text(self, text: str) -> Sql:
        """Text without `mangled` characters. A bare literal is CHAR, and would be padded."""
        return Sql("CAST('" + text.replace("'", "''") + "' AS VARCHAR(255))")

    def quote_character(self, character: str) -> Sql:
        return sql("CHR({})", ord(character))

    def quote_float(self, value: float) -> Sql:
        digits = repr(value) if "e" in repr(value) else f"{value!r}e0"
        return Sql(f"({digits})" if digits[0] == "-" else digits)

    def null(self, type: ColumnType) -> Sql:
        return self.to_text(NULL) if "text" in type else self.to_double(NULL)

    def nullable(self, x: Sql) -> Sql:
        """Of a type that can be NULL, where an outer join or a LAG would otherwise give 0 or ''."""
        return x

    @optional
    def typed_constants(
        self, columns: Mapping[str, ColumnType], rows: Sequence[Sequence[Constant]]
    ) -> Sql:
        """A SELECT of these rows, for an engine that must be told each column's type."""
        raise NotImplementedError

    def exact_constant(self, text: Sql) -> Sql:
        """The first of a column of constants, which sets their collation."""
        return text

    # ---- Text ----

    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS VARCHAR(255))", x)

    def exact_text(self, x: Sql) -> Sql:
        """Any value as text that compares byte for byte."""
        return self.exact_string(self.to_text(x))

    def exact_string(self, text: Sql) -> Sql:
        """The same, for what has the engine's own type for strings."""
        return text

    def ordinary_text(self, exact: Sql) -> Sql:
        """Exact text, made fit to compare with the user's own columns."""
        return exact

    def shown_text(self, text: Sql) -> Sql:
        """The same for text of any length, which is only there to be read."""
        return text

    def indexable_text(self, exact: Sql) -> Sql:
        """A category, of a type that the engine can index for a join."""
        return exact

    def concat(self, left: Sql, right: Sql) -> Sql:
        return sql("({} || {})", left, right)

    def trim_spaces(self, text: Sql) -> Sql:
        return sql("TRIM(TRAILING ' ' FROM {})", text)

    def trim_zeros(self, text: Sql) -> Sql:
        return sql("TRIM(TRAILING '0' FROM {})", text)

    def integer_text(self, x: Sql) -> Sql:
        return self.to_text(x)

    def decimal_text(self, x: Sql) -> Sql:
        return self.to_text(sql("CAST({} AS DECIMAL(18, 6))", x))

    def date_text(self, x: Sql) -> Sql:
        return self.to_text(x)

    @optional
    def hex(self, text: Sql) -> Sql:
        """Its UTF-8 bytes."""
        raise NotImplementedError

    # ---- Numbers, dates and booleans ----

    def to_double(self, x: Piece) -> Sql:
        return sql("CAST({} AS {})", x, Sql(self.types.double))

    def to_bigint(self, x: Sql) -> Sql:
        return sql("CAST({} AS {})", x, Sql(self.types.bigint))

    def signed(self, x: Sql) -> Sql:
        """For an engine whose sums can be unsigned, and then share no type with others."""
        return x

    def partitionable(self, double: Sql) -> Sql:
        """Something that is equal where it is, and that a window can be partitioned by."""
        return double

    def to_date(self, text: Sql) -> Sql:
        return sql("CAST({} AS DATE)", text)

    def is_true(self, x: Sql) -> Sql:
        return sql("{} = TRUE", x)

    def date_seconds(self, x: Sql) -> Sql:
        """Since 1970."""
        return sql("({} - DATE '1970-01-01') * 86400", x)

    @optional
    def timestamp_seconds(self, x: Sql) -> Sql:
        raise NotImplementedError

    @optional
    def duration_seconds(self, x: Sql) -> Sql:
        raise NotImplementedError

    @optional
    def time_seconds(self, x: Sql) -> Sql:
        raise NotImplementedError

    @optional
    def money_number(self, x: Sql) -> Sql:
        raise NotImplementedError

    @optional
    def float32_decimal(self, x: Sql) -> Sql:
        """The shortest decimal that a 32-bit float stands for, as a number or as text."""
        raise NotImplementedError

    def number_spelling(self, form: Form) -> Callable[[Sql], Sql]:
        spellings = {
            "float32": self.float32_decimal,
            "duration": self.duration_seconds,
            "time": self.time_seconds,
            "money": self.money_number,
        }
        return spellings[form]

    @optional
    def parse_number(self, text: Sql) -> Sql:
        """A double, or NULL."""
        raise NotImplementedError

    @optional
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        """NULL unless the text matches the regular expression."""
        raise NotImplementedError

    @optional
    def is_finite(self, date: Sql) -> Sql:
        """For an engine whose dates can be infinite."""
        raise NotImplementedError

    @optional
    def stored_type(self, x: Sql) -> Sql:
        """For an engine whose cells can be of any type, whatever their column's."""
        raise NotImplementedError

    @optional
    def is_number(self, x: Sql) -> Sql:
        """For the same."""
        raise NotImplementedError

    # ---- Parts of a date: integers that no setting of the session changes ----

    def in_utc(self, timestamp: Sql) -> Sql:
        """What a clock in UTC shows, if it has a zone, and otherwise itself."""
        return timestamp

    def midnight(self, date: Sql) -> Sql:
        """As something that has an hour."""
        return sql("CAST({} AS TIMESTAMP)", date)

    def month(self, x: Sql) -> Sql:
        return sql("EXTRACT(MONTH FROM {})", x)

    def weekday(self, x: Sql) -> Sql:
        """From 1 for Monday."""
        since_a_monday = sql("CAST({} AS DATE) - DATE '1970-01-05'", x)
        above_zero = sql("{} + 7", self.mod(since_a_monday, 7))
        return sql("({} + 1)", self.mod(above_zero, 7))

    def hour(self, x: Sql) -> Sql:
        return sql("EXTRACT(HOUR FROM {})", x)

    # ---- Words ----

    @optional
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        """A list of the text's words, in lower case."""
        raise NotImplementedError

    @optional
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        """With spaces around whatever matches the pattern's first group."""
        raise NotImplementedError

    def distinct_words(self, words: Sql) -> Sql:
        return sql("ARRAY_DISTINCT({})", words)

    def each_word(self, words: Sql) -> Unnested:
        return Unnested(sql("UNNEST({})", words))

    # ---- Arithmetic ----

    def exp(self, x: Sql) -> Sql:
        """Some engines refuse to round down to 0."""
        return sql("CASE WHEN {x} < -700 THEN 0 ELSE EXP({x}) END", x=x)

    def mod(self, x: Sql, divisor: int) -> Sql:
        return sql("MOD({}, {})", x, divisor)

    def greatest(self, items: Sequence[Sql]) -> Sql:
        arms = []
        for place, item in enumerate(items[:-1]):
            beats_the_rest = all_of(sql("{} >= {}", item, other) for other in items[place + 1 :])
            arms.append((beats_the_rest, item))
        return case(arms, otherwise=items[-1]) if arms else items[0]

    def least(self, items: Sequence[Sql]) -> Sql:
        return sql("-{}", self.greatest([sql("-({})", item) for item in items]))

    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        """An integer that stops the statement. `varying` keeps it from being folded early."""
        return sql("CAST({} || CAST({} AS VARCHAR(20)) AS INTEGER)", message, varying)

    # ---- Shapes of query ----

    def first_rows(self, relation: Sql, count: int) -> Sql:
        return sql("SELECT * FROM {} t FETCH FIRST {} ROWS ONLY", relation, count)

    def firm_barrier(self, width: int) -> Sql:
        """A `barrier` for a stage of so many columns, which cannot do without one."""
        nulls = join([NULL] * width)
        one_row = sql("SELECT 1 AS one{}", self.from_nothing)
        return sql("UNION ALL SELECT {} FROM ({}) v WHERE 1 = 0", nulls, one_row)

    @optional
    def sample_rows(self, percent: float) -> Sql:
        """After a table's alias: some of its rows, found without reading all."""
        raise NotImplementedError

    @optional
    def sample_blocks(self, percent: float) -> Sql:
        """The same after any relation's alias, for blocks of up to 2048 rows."""
        raise NotImplementedError

    # ---- Faster forms, which change no answer ----

    @optional
    def unnest(self, items: Sequence[Sql]) -> Sql:
        """A row for each item, in step with the other lists of its SELECT."""
        raise NotImplementedError

    @optional
    def join_own_rows(self, names: Sequence[Sql], rows: Sequence[Sequence[Sql]]) -> Sql:
        """Joins each row to these rows of expressions over it, under the alias a."""
        raise NotImplementedError

    @optional
    def unnest_constants(self, values: Sequence[Constant], type: ColumnType) -> Sql:
        """The same for many constants, where that is quicker to parse than rows of them."""
        raise NotImplementedError

    @optional
    def packed_constants(self, columns: Mapping[str, Sequence[Constant]]) -> Sql:
        """A SELECT of these texts and integers, from one literal for each column."""
        raise NotImplementedError

    @optional
    def one_key(self, keys: Sequence[Sql]) -> Sql:
        """Several values as one, for an engine that sorts to group and lets us select them."""
        raise NotImplementedError

    @optional
    def sortable_text(self, x: Sql) -> Sql:
        """Text that sorts by its bytes and ignores trailing spaces, without a copy."""
        raise NotImplementedError

    @optional
    def position(self, text: Sql, among: Sequence[str]) -> Sql:
        """From 1, or NULL."""
        raise NotImplementedError

    @optional
    def element(self, numbers: Sequence[float], index: Sql) -> Sql:
        """From 1."""
        raise NotImplementedError

    def element_or_zero(self, numbers: Sequence[float], index: Sql) -> Sql:
        """0 where the index is NULL."""
        if self.can(self.element):
            return sql("COALESCE({}, 0)", self.element(numbers, index))
        return sql("COALESCE({}, 0)", choose(index, [self.literal(each) for each in numbers]))


@functools.lru_cache(maxsize=1000)  # attributes and classes recur in every row of a model
def text_literal(dialect: Dialect, text: str) -> Sql:
    pieces = re.split(f"([{dialect.mangled}])", text) if dialect.mangled else [text]
    parts = []
    for index, piece in enumerate(pieces):
        is_mangled = index % 2 == 1
        if is_mangled:
            parts.append(dialect.quote_character(piece))
        elif piece or not text:
            parts += [dialect.quote_text(part) for part in JINJA_OPENING.split(piece)]
    while len(parts) > 1:  # in pairs, because engines limit the depth of an expression
        pairs = [parts[start : start + 2] for start in range(0, len(parts), 2)]
        parts = [dialect.concat(*pair) if len(pair) == 2 else pair[0] for pair in pairs]
    return raw(parts[0], LITERAL)


def with_hex_escapes(text: str, pattern: str = f"[{CONTROL}]") -> str:
    r"""For an engine that reads \x0a as a line break."""
    return re.sub(pattern, lambda found: f"\\x{ord(found[0]):02x}", text)


def fail(dialect: Dialect, message: str, varying: Sql = Sql("COUNT(*)")) -> Sql:
    """Stops the statement. The message cannot hold quotes, and ends in a full stop."""
    return dialect.raise_error(dialect.literal(f"nbsql: {message} #"), varying)


def in_message(name: object) -> str:
    """A name, cut down to what the message of `fail` can hold."""
    return re.sub(r"[^\w. ]", "?", str(name)[:60], flags=re.ASCII)
