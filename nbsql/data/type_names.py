"""What an engine's name for a type means to nbsql."""

import re

from nbsql.data.columns import Column, Form, Kind

# The first pattern that matches the start of the name decides.
KINDS: dict[Kind, str] = {
    "other": r".*\[|_|array|struct|map|row|union|interval year|.*(blob|binary$|json|bytea|range)",
    "boolean": r"bool",
    "integer": r"u?(tiny|small|medium|big|huge)?int(eger|\d*)\b|(dec|num)\w+\(\d+, ?0\)|bignum",
    "timestamp": r"timestamp|(small)?datetime",
    "number": r"float|double|real|decimal|numeric|number|interval|time|money",
    "date": r"date",
    "text": r'"null"|.*(char|text)|str|enum|uuid|name',
}
STRING_TYPES = ("varchar", "string")
FORMS: dict[Form, str] = {
    "float32": r"(float4?|real)$",
    "duration": r"interval|timedelta",
    "time": r"time",
    "money": r"money",
}


def kind_of(type_name: str) -> Kind:
    name = re.sub(r"'(?:[^']|'')*'", "", type_name.lower())  # an enum's values say nothing
    return next((kind for kind, pattern in KINDS.items() if re.match(pattern, name)), "other")


def column_of(name: str, type_name: str) -> Column:
    kind = kind_of(type_name)
    for form, pattern in FORMS.items():
        if kind == "number" and re.match(pattern, type_name.lower()):
            return Column(name, kind, form)
    return Column(name, kind, is_string=type_name.lower() in STRING_TYPES)
