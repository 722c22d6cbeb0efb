"""Renders the HTML templates. Every value is escaped unless it is Markup."""

from typing import Any

import jinja2
from markupsafe import Markup

from nbsql.present.text import visible


def finalize(value: object) -> object:
    return value if isinstance(value, Markup) else visible(str(value), keep="\n\t")


ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("nbsql.present", ""),
    autoescape=True,
    finalize=finalize,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> str:
    return ENVIRONMENT.get_template(template).render(values)
