"""What an engine's name for a type means to nbsql."""

import re

from nbsql.data.columns import Column, Form, Kind

# The first pattern that matches the start of the name decides.
KINDS: dict[Kind, str] = {
    "other": r".*\[|_|array|struct|map|row|union|interval[ _]y|.*(blob|binary$|json|bytea|range)",
    "boolean": r"bool",
    "integer": r"u?(tiny|small|medium|big|huge)?int(eger|\d*)\b|(dec|num)\w+\(\d+, ?0\)|bignum$",
    "timestamp": r"timestamp|(small)?datetime",
    "number": r"float|double|real|decimal|(big)?numeric|number|fixed$|interval|time|(small)?money",
    "date": r"date",
    "text": r'"null"|.*(char|text)|(fixed)?str|n?clob|enum|uuid|uniqueidentifier|name',
}
STRING_TYPES = ("varchar", "string")
FORMS: dict[Form, str] = {
    "float32": r"(float(4|32)?|real)$",
    "duration": r"interval|timedelta",
    "time": r"time",
    "money": r"(small)?money",
}
WRAPPED = re.compile(r"(?:nullable|lowcardinality)\((.*)\)", re.DOTALL)


def bare_name(type_name: str) -> str:
    """In lower case, and without what says nothing of the kind: wrappers, and an enum's values."""
    name = re.sub(r"'(?:[^']|'')*'", "", type_name.lower())
    while wrapped := WRAPPED.fullmatch(name):
        name = wrapped[1]
    return name


def kind_of(type_name: str) -> Kind:
    name = bare_name(type_name)
    return next((kind for kind, pattern in KINDS.items() if re.match(pattern, name)), "other")


def column_of(name: str, type_name: str) -> Column:
    kind, type_name = kind_of(type_name), bare_name(type_name)
    for form, pattern in FORMS.items():
        if kind == "number" and re.match(pattern, type_name):
            return Column(name, kind, form)
    return Column(name, kind, is_string=type_name in STRING_TYPES)
