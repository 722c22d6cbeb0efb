"""The tables of a stand-in for BigQuery, and the statements that read and change them.

The reference implementation analyses each statement and evaluates each query in it. This file
keeps the results, and adds those rules of the service that Google documents and nbsql could break.
"""

import re
import unicodedata
from dataclasses import dataclass, field, replace

import googlesql as g
import sqlglot
from bigquery_values import type_name
from googlesql import RefusalError
from sqlglot import exp
from zetasql.wasi._pb2.zetasql.public.simple_table_pb2 import SimpleColumnProto
from zetasql.wasi._pb2.zetasql.public.value_pb2 import ValueProto

PROJECT = "my-project-1"
LONGEST_QUERY, LONGEST_VIEW = 1024 * 1024, 256 * 1024
COLLATION = 1  # the id of that annotation


@dataclass(frozen=True)
class Relation:
    columns: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    view: str | None = None  # its query


@dataclass
class Dataset:
    location: str = "EU"
    collation: str = ""


@dataclass
class Context:
    """What the statements of one script, or of one session, share."""

    dataset: str | None = None
    uncommitted: dict | None = None  # the tables, as an open transaction sees them
    dry_run: bool = False
    referenced: set = field(default_factory=set)  # tables, also those behind views


class Project:
    def __init__(self):
        self.datasets = {}
        self.tables = {}  # by dataset and name

    def run(self, script, context):
        """The result of the script's last statement."""
        if len(script) > LONGEST_QUERY:
            raise RefusalError("The query is too large.")
        for tree in g.parse(script):
            result = Statement(self, context, tree, script).run()
        return result or Relation()


class Statement:
    def __init__(self, project, context, tree, script):
        self.project, self.context, self.tree, self.script = project, context, tree, script
        self.sql = self.text(tree)
        self.tables = project.tables if context.uncommitted is None else context.uncommitted

    def run(self):
        kind = g.kind(self.tree).removeprefix("AST").removesuffix("Statement")
        if kind in ("Begin", "Commit", "Rollback"):
            return self.control(kind)
        if kind.startswith(("Create", "Drop", "Alter")) and self.context.uncommitted is not None:
            raise RefusalError("DDL statements are not supported in a transaction.")
        if kind == "CreateView":
            self.view_key = self.key_of(g.field(self.tree, "name"))
            self.context = replace(self.context, dataset=None, dry_run=True)
        refuse_unplannable_joins(self.sql)
        self.inputs = {path: self.read(path) for path in g.table_names(self.sql)}
        if kind == "Query" and not self.context.dry_run:
            columns, rows = g.evaluate(self.sql, self.inputs)
            return Relation(with_legal_names(columns), rows)
        self.resolved = g.analyse(self.sql, self.inputs)
        if kind == "Query":
            return Relation(self.output_columns())
        if kind == "CreateView" or not self.context.dry_run:
            getattr(self, re.sub(r"\B(?=[A-Z])", "_", kind).lower())()
        return None

    def text(self, node):
        return g.text_of(node, self.script)

    def control(self, kind):
        context = self.context
        if (kind == "Begin") == (context.uncommitted is not None):
            raise RefusalError(f"{kind} is out of place.")
        if kind == "Commit":
            self.project.tables = context.uncommitted
        context.uncommitted = dict(self.tables) if kind == "Begin" else None

    # ---- Reading ----

    def key(self, path):
        *place, name = ".".join(path).split(".")
        dataset = place[-1] if place else self.context.dataset
        if dataset is None:
            raise RefusalError(f'Table "{name}" must be qualified with a dataset.')
        if place[:-1] not in ([], [PROJECT]) or dataset not in self.project.datasets:
            raise RefusalError(f"Not found: Dataset {dataset}")
        return dataset, name

    def key_of(self, path_node):
        return self.key([name.id_string for name in g.field(path_node, "names")])

    def read(self, path):
        key = self.key(path)
        if key not in self.tables:
            raise RefusalError(f"Not found: Table {PROJECT}:{'.'.join(key)}")
        table = self.tables[key]
        if table.view:
            return self.project.run(table.view, replace(self.context, dataset=None))
        self.context.referenced.add(key)
        return table

    def rows(self, query):
        return [] if self.context.dry_run else g.evaluate(query, self.inputs)[1]

    def output_columns(self):
        outputs = g.field(self.resolved, "output_column_list")
        columns = [
            SimpleColumnProto(
                name=each.name.replace("$", ""),
                type=each.column.type,
                **collated(collation_of(each.column)),
            )
            for each in outputs
        ]
        return with_legal_names(columns)

    # ---- DDL ----

    def create(self, key, relation):
        old = self.tables.get(key)
        if old and g.field(self.tree, "is_if_not_exists"):
            return
        if old and not (
            g.field(self.tree, "is_or_replace") and bool(old.view) == bool(relation.view)
        ):
            raise RefusalError(f"Already Exists: Table {PROJECT}:{'.'.join(key)}")
        self.tables[key] = relation

    def create_table(self):
        key = self.key(g.field(self.resolved, "name_path"))
        primary_key = g.field(self.resolved, "primary_key")
        if primary_key.column_name_list and not primary_key.unenforced:
            raise RefusalError("Enforcement of primary keys is not supported.")
        is_own = g.field(self.tree, "collate").ByteSize()
        own = g.specific(g.field(self.resolved, "collation_name")) if is_own else None
        default = own.value.value.string_value if own else self.project.datasets[key[0]].collation
        columns = []
        for each in g.field(self.resolved, "column_definition_list"):
            inherited = default if type_name(each.type) == "STRING" else ""
            collation = collated(collation_of(each.column) or inherited)
            columns.append(SimpleColumnProto(name=each.name, type=each.type, **collation))
        rows = self.rows(self.text(self.tree.query)) if self.tree.HasField("query") else []
        self.create(
            key, Relation(with_legal_names(columns), [fitted(row, columns) for row in rows])
        )

    def create_view(self):
        query = g.field(self.tree, "query")
        if len(self.text(query)) > LONGEST_VIEW:
            raise RefusalError("The view is too large.")
        view = Relation(self.output_columns(), view=self.text(query))
        self.create(self.view_key, view)

    def drop(self):
        key = self.key(self.resolved.name_path)
        if key not in self.tables and self.resolved.is_if_exists:
            return
        if key not in self.tables or bool(self.tables[key].view) != (
            self.resolved.object_type == "VIEW"
        ):
            raise RefusalError(f"Not found: {self.resolved.object_type} {key[1]}")
        del self.tables[key]

    def alter_table(self):
        old = self.key(g.field(self.resolved, "name_path"))
        [action] = g.field(self.resolved, "alter_action_list")
        [name] = g.field(action, "new_path")
        if (old[0], name) in self.tables:
            raise RefusalError(f"Already Exists: Table {name}")
        self.tables[old[0], name] = self.tables.pop(old)

    # ---- DML ----

    def target(self):
        key = self.key_of(self.tree.target_path)
        if self.tables[key].view:
            raise RefusalError("DML over a view is not supported.")
        return key

    def keep(self, rows):
        key = self.target()
        self.tables[key] = replace(self.tables[key], rows=rows)

    def widened(self, columns, rows):
        """With NULL in the target's other columns."""
        names, all_columns = [each.name for each in columns], self.tables[self.target()].columns
        by_name = [dict(zip(names, row, strict=True)) for row in rows]
        whole = [[row.get(each.name, ValueProto()) for each in all_columns] for row in by_name]
        return [fitted(row, all_columns) for row in whole]

    def insert(self):
        if self.tree.HasField("query"):
            rows = self.rows(self.text(self.tree.query))
        else:  # the analyser has made each of the VALUES a literal of its column's type
            rows = [
                [literal(each.value) for each in row.value_list] for row in self.resolved.row_list
            ]
        added = self.widened(self.resolved.insert_column_list, rows)
        self.keep(self.tables[self.target()].rows + added)

    def delete(self):
        alias = self.text(self.tree.alias) if self.tree.HasField("alias") else ""
        table, condition = self.text(self.tree.target_path), self.text(self.tree.where)
        self.keep(self.rows(f"SELECT * FROM {table} {alias} WHERE ({condition}) IS NOT TRUE"))

    def merge(self):
        """Only the kind that takes out every row and puts in others."""
        assert self.text(self.tree.merge_condition) == "FALSE"
        deleting, inserting = self.tree.when_clauses.clause_list
        assert self.text(deleting) == "WHEN NOT MATCHED BY SOURCE THEN DELETE"
        values = ", ".join(map(self.text, inserting.action.insert_row.values))
        rows = self.rows(f"SELECT {values} FROM {self.text(self.tree.table_expression)}")
        self.keep(self.widened(self.resolved.when_clause_list[1].insert_column_list, rows))


def refuse_unplannable_joins(statement):
    """The language has them, but the service does not run them."""
    if "LEFT JOIN" not in statement:
        return
    for join in sqlglot.parse_one(statement, "bigquery").find_all(exp.Join):
        condition = join.args.get("on")
        if condition and condition.find(exp.Select):
            raise RefusalError("Unsupported subquery with table in join predicate.")
        if join.side:
            parts = condition.flatten() if isinstance(condition, exp.And) else [condition]
            if not any(links(part, join.alias_or_name) for part in parts):
                raise RefusalError("LEFT OUTER JOIN needs an equality of fields from both sides.")


def links(condition, joined):
    """Whether it sets something of the joined table equal to something of the others."""
    if not isinstance(condition, exp.EQ):
        return False
    sides = condition.left, condition.right
    origins = [{each.table == joined for each in side.find_all(exp.Column)} for side in sides]
    return origins in ([{True}, {False}], [{False}, {True}])


def literal(node):
    """Its value, past the cast that gives it a column's collation."""
    node = g.specific(node)
    return literal(node.expr) if g.kind(node) == "ResolvedCast" else node.value.value


def collation_of(column):
    found = [each for each in column.annotation_map.annotations if each.id == COLLATION]
    return found[0].value.string_value if found else ""


def collated(collation):
    annotation = {"id": COLLATION, "value": {"string_value": collation}}
    return {"annotation_map": {"annotations": [annotation]}} if collation else {}


def fitted(row, columns):
    """Integers become doubles where the column is of those."""
    return [
        ValueProto(double_value=value.int64_value)
        if value.HasField("int64_value") and type_name(column.type) == "FLOAT"
        else value
        for value, column in zip(row, columns, strict=True)
    ]


def with_legal_names(columns):
    for place, column in enumerate(columns):
        column.name = column.name or f"f{place}_"
        for character in set(column.name) - set(" &%=+:'<>#|"):
            if not unicodedata.category(character).startswith(("L", "N", "M", "Pc", "Pd")):
                raise RefusalError(f'Invalid field name "{column.name}".')
    if len({column.name.lower() for column in columns}) < len(columns):
        raise RefusalError("Duplicate column names in the result are not supported.")
    return columns
