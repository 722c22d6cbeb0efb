"""Templates read as SQL, and nothing reaches them without being quoted."""

import pytest
from conftest import ROOT
from jinja2 import Environment, nodes

from nbsql.engines import named_dialect
from nbsql.query.sql import Sql, sql
from nbsql.query.templates import render

TEMPLATES = sorted((ROOT / "sql").rglob("*.sql"))
PROGRAMMING = (
    nodes.Assign,
    nodes.AssignBlock,
    nodes.Macro,
    nodes.Import,
    nodes.FromImport,
    nodes.Include,
    nodes.List,
    nodes.Dict,
    nodes.Mod,
)


def test_no_template_programs_or_has_a_long_line():
    assert len(TEMPLATES) > 100
    for path in TEMPLATES:
        text = path.read_text()
        tree = Environment().parse(text)
        assert not list(tree.find_all(PROGRAMMING)), path
        assert "safe" not in {each.name for each in tree.find_all(nodes.Filter)}, path
        assert max(map(len, text.splitlines())) <= 120, path


def test_the_articles_stages_have_their_own_names():
    stages = ["raw_data", "priors", "attr_class", "weights", "fit", "decision"]
    assert {ROOT / "sql" / "pipeline" / f"{stage}.sql" for stage in stages} <= set(TEMPLATES)


@pytest.mark.parametrize("unquoted", ["t; DROP TABLE t", Sql("a") + Sql("b"), 1.5, True, None])
def test_only_sql_and_integers_become_sql(unquoted):
    with pytest.raises(TypeError, match="without being quoted"):
        render(named_dialect("duckdb"), "checks/count", rows=unquoted)
    with pytest.raises(TypeError, match="without being quoted"):
        sql("SELECT {}", unquoted)
