"""One table as people save it, and a way to read any data file back."""

import duckdb

from nbsql.files.data_file import DataFile
from nbsql.files.data_path import DataPath
from nbsql.files.options import FileOptions

CLEAN = "id,city,amount,ok\n007,Köln,1234.5,yes\n012,None,2.25,no\n120,São Paulo,-3,yes\n"
KINDS = {"id": "text", "city": "text", "amount": "number", "ok": "text"}
ROWS = [
    ("007", "Köln", 1234.5, "yes"),
    ("012", "None", 2.25, "no"),
    ("120", "São Paulo", -3, "yes"),
]
SAVED = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "cp1252", "utf-16", "utf-16-le")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "minus sign": CLEAN.replace("-", "−"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes after spaces": CLEAN.replace("Köln", '  "Köln"'),
    "title": "Sales, 2024\n\n" + CLEAN,
    "padded title": "Sales,,,\nExported,2024-01-01,,\n,,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("no\n", "no\n\n,,,\n  \n") + ",,,\n\n",
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("no\n", "no\nid,city,amount,ok\n"),
    "sections": CLEAN.replace("no\n", "no\n,,,\nBrazil,,,\nid,city,amount,ok\n"),
    "totals": CLEAN + "Total,,1233.75,\n",
}


def load(path, kinds=None, label=None, strict=True, typed=False, **options):
    connection = duckdb.connect()
    file = DataFile(connection, DataPath.of(path), "my rows", FileOptions(**options))
    columns = file.columns(kinds or {}, label, strict=strict)
    names = [(typed and column.as_typed) or column.sql_name for column in columns]
    select = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
    rows = connection.execute(f'SELECT {select} FROM "my rows"').fetchall()
    return {column.name: column.kind for column in columns}, rows
