"""Prints a plan as a script that a DBA can read, sign and run."""

from collections.abc import Sequence

from nbsql.query.clients import command_for, preamble_for, refuse_long_lines, refuse_unfit_names
from nbsql.query.dialect import Dialect
from nbsql.query.plan import Plan
from nbsql.query.sql import Sql, Statement, finish, remark
from nbsql.query.templates import render
from nbsql.query.wrapping import wrapped
from nbsql.query.writing import WritingDialect

TITLES = {
    "fit": "Fits a Naive Bayes model: counts the rows, then turns the counts into weights.",
    "store": "Stores a Naive Bayes model, whose weights it holds as constants.",
    "update": "Adds rows to a Naive Bayes model. A second run counts them twice.",
    "forget": "Takes rows out of a Naive Bayes model. A second run takes them out twice.",
    "predict": "Classifies rows with a Naive Bayes model.",
    "append": "Adds predictions of a Naive Bayes model to a table. A second run adds them twice.",
    "append by id": "Adds predictions of a Naive Bayes model to a table, one for each id.",
    "dbt": "A dbt model that classifies rows with a Naive Bayes model.",
    "explain": "Lists what each feature adds to each row's prediction.",
    "evaluate": "Fits a Naive Bayes model on some rows, scores others, and reports how it did.",
    "judge": "Scores labelled rows with a fitted Naive Bayes model, and reports how it did.",
    "replay": "Scores held-out rows with weights that were learned when this script was written.",
    "export": (
        "Prints a Naive Bayes model. Save the result to a file, and nbsql reads it as --model."
    ),
}
LONG_STATEMENT = 6  # lines. A blank line sets it off.


def script(
    plan: Plan, job: str, reads: Sequence[object], writes: Sequence[object], replace: bool = False
) -> str:
    dialect, client = plan.dialect, plan.dialect.client
    body = "\n".join(statement.sql for statement in in_order(plan))
    preamble, has_checks = preamble_for(client, job, bool(writes), body), "'nbsql: " in body
    text = header(
        dialect, job, reads, writes, replace=replace, has_checks=has_checks, preamble=preamble
    )
    wants_space = not (writes and client.preamble)
    for statement in in_order(plan):
        refuse_unfit_names(dialect, statement.marked)
        is_long = statement.sql.count("\n") > LONG_STATEMENT
        has_comment = statement.sql.startswith("--")
        text += "\n\n" if wants_space or is_long or has_comment else "\n"
        text += wrapped(Sql(statement.marked + ending(statement)))
        if statement.ends_batch:
            text += f"\n{client.batch_end}"
        wants_space = is_long
    if writes and client.batch_end:
        text += f"\n{client.batch_end}"
    refuse_long_lines(dialect, text)
    return text + "\n"


def header(
    dialect: Dialect,
    job: str,
    reads: Sequence[object],
    writes: Sequence[object] = (),
    *,
    replace: bool = False,
    has_checks: bool,
    preamble: Sql = Sql(),
) -> str:
    text = render(
        dialect,
        "script_header",
        title=Sql(TITLES[job]),
        engine=remark(dialect.name),
        job=job,
        reads=[remark(each) for each in reads],
        writes=[remark(each) for each in writes],
        replace=replace,
        exchanges=isinstance(dialect, WritingDialect) and dialect.can(dialect.exchange_tables),
        has_transactions=dialect.transactions.rows,
        has_checks=has_checks,
        command=command_for(dialect.client, job),
        preamble=preamble,
    )
    return wrapped(text)


def in_order(plan: Plan) -> list[Statement]:
    before, inside, after = plan.phases()
    if not inside:
        return before + after
    begin = plan.dialect.transactions.begin
    opening = [finish("Transaction", Sql(begin))] if begin else []
    return before + opening + inside + [finish("Transaction", Sql("COMMIT"))] + after


def ending(statement: Statement) -> str:
    is_pl_sql_block = statement.sql.endswith(";")
    return "\n/" if is_pl_sql_block else ";"
