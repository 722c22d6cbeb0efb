"""Makes the command line's flags from the option groups that the Python API takes."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, get_args

import click

from nbsql.options import Options

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def flags(*groups: type[Options]) -> Decorator:
    """A flag that is left out arrives as None, so that defaults live in one place."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for each in reversed([each for group in groups for each in fields(group)]):
            facts, flag = dict(each.metadata), "--" + each.name.replace("_", "-")
            kind = (get_args(each.type) or (each.type,))[0]
            if choices := facts.pop("choices", None):
                facts["type"] = click.Choice(choices)
            elif kind is bool:
                flag += "/--no-" + each.name if each.default is None else ""
                facts["is_flag"] = True
            elif kind in (int, float):
                facts["type"] = kind
            if each.default:
                facts["help"] += f" Default: {each.default}."
            command = click.option(flag, each.name, default=None, **facts)(command)
        return command

    return decorate


source = click.argument("source", required=False)
model = click.option("--model", help="A model's name, for tables, or a file ending in .json.")
replace = click.option("--replace", is_flag=True, help="Overwrite a model of something else.")
row = click.option("--row", multiple=True, metavar="COL=VALUE", help="A cell of one typed row.")
top = click.option("--top", type=int, help="Only this many weights for each row.")
inline = click.option("--inline", is_flag=True, help="Write the weights into the SQL.")
format = click.option("--format", type=click.Choice(["table", "csv", "json"]), help="For stdout.")
verbose = click.option("--verbose", is_flag=True, help="Show each statement with its time.")
dialect = click.option("--dialect", help="Write for this engine, without a connection.")
columns = click.option("--columns", metavar="NAME:KIND,...", help="With --dialect: the columns.")
classes = click.option("--classes", metavar="A,B", help="With --dialect: the classes.")
