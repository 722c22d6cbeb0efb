"""The evaluator's types and values, as BigQuery's REST API writes them."""

import base64
from datetime import date, timedelta
from decimal import Context, Decimal

from zetasql.wasi._pb2.zetasql.public.type_pb2 import TypeKind

API_NAMES = {"INT64": "INTEGER", "DOUBLE": "FLOAT", "BOOL": "BOOLEAN", "STRUCT": "RECORD"}


def type_name(type):
    name = TypeKind.Name(type.type_kind).removeprefix("TYPE_")
    return API_NAMES.get(name, name)


def schema_field(name, type):
    if type_name(type) == "ARRAY":
        return schema_field(name, type.array_type.element_type) | {"mode": "REPEATED"}
    inner = [schema_field(each.field_name, each.field_type) for each in type.struct_type.field]
    return {"name": name, "type": type_name(type), "mode": "NULLABLE", "fields": inner}


def record(values):
    return {"f": [{"v": cell(value)} for value in values]}


def cell(value):
    which = value.WhichOneof("value")
    return which and SPELLINGS[which.removesuffix("_value")](getattr(value, which))


def decimal(packed, places):
    whole = Decimal(int.from_bytes(packed, "little", signed=True))
    exact = Context(prec=80)
    return f"{whole.scaleb(-places, exact).normalize(exact):f}"


def clock(bits, nanoseconds):
    return f"{bits >> 12 & 31:02}:{bits >> 6 & 63:02}:{bits & 63:02}.{nanoseconds // 1000:06}"


def datetime_text(value):
    bits = value.bit_field_datetime_seconds
    return f"{date(bits >> 26, bits >> 22 & 15, bits >> 17 & 31)}T{clock(bits, value.nanos)}"


SPELLINGS = {
    "int64": str,
    "double": repr,
    "string": str,
    "json": str,
    "bool": lambda value: str(value).lower(),
    "bytes": lambda value: base64.b64encode(value).decode(),
    "numeric": lambda value: decimal(value, 9),
    "bignumeric": lambda value: decimal(value, 38),
    "date": lambda days: str(date(1970, 1, 1) + timedelta(days)),
    "time": lambda bits: clock(bits >> 30, bits % 2**30),
    "datetime": datetime_text,
    "timestamp": lambda value: str(value.ToMicroseconds()),
    "array": lambda value: [{"v": cell(each)} for each in value.element],
    "struct": lambda value: record(value.field),
}
