"""Makes a command's flags from groups of options, and lists them under headings in --help."""

from collections.abc import Callable, Container, Iterable
from dataclasses import Field, dataclass, fields
from typing import Any, get_args, override

import click

from nbsql import options
from nbsql.api.requests import Request, verbs_that_take
from nbsql.engines import engine_names
from nbsql.files.options import FileOptions
from nbsql.options import Options, flag_of, option


@dataclass(frozen=True)
class Formatting(Options):
    format: str | None = option("For stdout.", choices=("table", "csv", "json"))


@dataclass(frozen=True)
class Verbosity(Options):
    verbose: bool = option("Show each statement with its time.", default=False)


@dataclass(frozen=True)
class SchemaChoice(Options):
    schema: str | None = option("Look in this schema.")


GENERAL = "General"
# In the order of --help.
HEADINGS: dict[type[Options], str] = {
    options.DialectChoice: "Without a connection",
    options.DeclaredColumns: "Without a connection",
    options.DeclaredClasses: "Without a connection",
    options.RowOptions: "Rows",
    options.TypedRow: "Rows",
    options.ModelChoice: "Model",
    options.Overwriting: "Model",
    options.Inlining: "Model",
    SchemaChoice: "Model",
    options.ModelOptions: "What is learned",
    options.SplitOptions: "Test rows",
    options.DriftOptions: "Comparison",
    options.DecisionOptions: "Decision",
    options.TopClasses: "Result",
    options.ScoreColumns: "Result",
    options.ExplainOptions: "Result",
    options.Destination: "Destination",
    options.Appending: "Destination",
    options.DbtChoice: "Destination",
    options.ReportOptions: "Destination",
    FileOptions: "Data files",
    Formatting: GENERAL,
    Verbosity: GENERAL,
}


class Flag(click.Option):
    """One that is left out arrives as None, so that defaults live in one place."""

    def __init__(self, field: Field[Any], heading: str) -> None:
        self.heading = heading
        facts = dict(field.metadata)
        spelling = flag_of(field.name)
        kind = (get_args(field.type) or (field.type,))[0]
        if "choices" in facts:
            facts["type"] = click.Choice(facts.pop("choices"))
        elif kind is bool:
            facts["is_flag"] = True
            if field.default is None:
                spelling += f"/--no-{field.name}"
        elif kind in (int, float):
            facts["type"] = kind
        if field.name == "dialect":
            facts["help"] += f" One of {', '.join(engine_names())}."
        if field.default:
            facts["help"] += f" Default: {field.default}."
        super().__init__([spelling, field.name], default=None, **facts)


FLAGS = {
    group: [Flag(field, heading) for field in fields(group)] for group, heading in HEADINGS.items()
}


class Command(click.Command):
    """Has the flags of its request's groups, and of any other `groups`."""

    def __init__(
        self,
        name: str,
        callback: Callable[..., None],
        help: str | None,
        argument: click.Argument | None,
        request: type[Request] | None,
        groups: Iterable[type[Options]],
    ) -> None:
        self.request = request
        taken = set(groups)
        refused: Container[str] = ()
        if request:
            taken.update(request.groups().values())
            refused = request.refused
        params: list[click.Parameter] = [argument] if argument else []
        for group in sorted(taken, key=list(HEADINGS).index):
            params += [flag for flag in FLAGS[group] if flag.name not in refused]
        super().__init__(name, callback=callback, params=params, help=help)

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as failure:
            name = failure.option_name.removeprefix("--").replace("-", "_")
            if self.request and is_another_verbs_flag(name, self.request):
                raise self.request.refusal(name) from None
            raise

    @override
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for param in self.get_params(ctx):
            line = param.get_help_record(ctx)
            if line and isinstance(param, click.Option):
                heading = param.heading if isinstance(param, Flag) else GENERAL
                sections.setdefault(heading, []).append(line)
        for heading, lines in sections.items():
            with formatter.section(heading):
                formatter.write_dl(lines)


def is_another_verbs_flag(name: str, request: type[Request]) -> bool:
    is_flag = any(name in group.names() for group in HEADINGS)
    return is_flag and bool(verbs_that_take(name)) and name not in request.option_names()
