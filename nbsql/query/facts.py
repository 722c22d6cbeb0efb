"""The small records in which an engine states its types, limits, transactions and client."""

from dataclasses import dataclass
from typing import Literal

# What a column of constants, or of a model's table, holds.
ColumnType = Literal["text", "long text", "integer", "double"]

ConstantsStyle = Literal[
    "values",  # SELECT * FROM (VALUES (1), (2)) v (n)
    "unions",  # SELECT 1 AS n UNION ALL SELECT 2
    "few unions",  # the same, but a CASE on a row number where there would be many
    "union of values",  # SELECT 1 AS n UNION ALL VALUES (2)
    "union of rows",  # SELECT 1 AS n UNION ALL VALUES ROW(2)
    "union of nested values",  # SELECT 1 AS n UNION ALL SELECT * FROM (VALUES (2))
]


@dataclass(frozen=True, kw_only=True)
class Types:
    double: str = "DOUBLE"  # 64 bits
    bigint: str = "BIGINT"
    key: str = "VARCHAR"  # text that compares byte for byte
    long_text: str = "VARCHAR"
    true: str = "TRUE"
    false: str = "FALSE"
    has_boolean: bool = True  # or else true and false are stored as integers


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What the engine refuses, or gets wrong. None is no limit."""

    name_bytes: int = 255
    category_length: int | None = None  # in characters
    statement_length: int | None = None
    columns: int = 1000
    joins: int = 28
    rows_per_insert: int = 2000


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """Where one form of a query overtakes another."""

    longest_case: int = 5  # values that are searched one by one, and not by halving
    longest_search: int = 128  # a feature with more values than this is looked up by a join
    longest_list: int = 1000  # and so is a term with more weights for each class
    bundle_cells: int | None = 10_000  # groups per counting scan; None counts all in one scan
    counts_by_sets: bool = False  # that one scan is by GROUPING SETS, and makes no row vertical
    rows_per_cell: int = 50  # at least; more where a scan is cheap beside the making of a group
    hides_bins: bool = False  # or a bin's column, with its many values, makes the planner sort
    sorts_samples: bool = False  # a sort packs the scattered rows of a sample into full vectors
    streams_windows: bool = False  # OVER () follows the scan, and costs next to nothing
    rereads_dearly: bool = False  # a stage that is read twice costs more than a window over it
    lists_tuned_weights: bool = False  # in a pass, where a join and a regrouping cost more
    is_metered: bool = False  # each read of a table is billed, and each statement takes a second
    stages_counts: bool = False  # a fit's counts wait in a temporary table, and not in Python
    refills_in_one_step: bool = False  # INSERT ... SELECT is as fast as CREATE TABLE ... AS
    most_compiled_edges: int = 3000  # in one query of a search, as planning outgrows the counting


@dataclass(frozen=True, kw_only=True)
class Transactions:
    rows: bool = True  # changes to rows roll back
    tables: bool = False  # and so do CREATE and DROP
    vary_by_table: bool = False  # a table may be of a kind whose rows do not roll back
    begin: str = "BEGIN"  # empty where a transaction is always open
    survive_errors: bool = False  # one can still be committed after a statement has failed
    or_rollback: str = ""  # after INSERT or UPDATE, makes a broken constraint undo it all


@dataclass(frozen=True, kw_only=True)
class Client:
    """The program that runs a script."""

    command: str = ""  # which stops at the first error
    preamble: str = ""
    batch_end: str = ""  # has it send what it has read so far
    carries_on: bool = False  # it goes on after an error, unless told otherwise
    longest_line: int | None = None  # in bytes. It would skip a longer one.
    unfit_for_names: str = ""  # characters that it would misread even inside a quoted name
    needs_preamble: str = ""  # a pattern. A lone SELECT goes without, unless it holds this.
    export_command: str = ""  # where it would otherwise cut the long lines of a result
    export_preamble: str = ""  # likewise
