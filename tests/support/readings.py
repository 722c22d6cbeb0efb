"""How often statements read a table, on an engine that runs a stage anew at each use."""

import sqlglot
from sqlglot import exp


def readings(statements, table, dialect):
    trees = [tree for text in statements for tree in sqlglot.parse(text, dialect) if tree]
    return sum(readings_in(tree, table.lower(), stages={}) for tree in trees)


def readings_in(node, table, stages):
    if isinstance(node, exp.Describe) or has_no_rows(node):
        return 0
    if isinstance(node, exp.Table) and node.name:
        is_stage = not node.db and node.name.lower() in stages
        own = stages[node.name.lower()] if is_stage else int(node.name.lower() == table)
        return own + sum(readings_in(join, table, stages) for join in node.args.get("joins") or [])
    children = list(node.iter_expressions())
    for clause in [child for child in children if isinstance(child, exp.With)]:
        for stage in clause.expressions:
            stages = stages | {stage.alias.lower(): readings_in(stage.this, table, stages)}
    others = [child for child in children if not isinstance(child, exp.With)]
    return sum(readings_in(child, table, stages) for child in others)


def has_no_rows(node):
    where = node.args.get("where") if isinstance(node, exp.Select) else None
    return where is not None and where.this.sql() == "1 = 0"
