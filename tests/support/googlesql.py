"""Google's reference implementation of BigQuery's language, as `zetasql` builds it for WASM.

The package's own client spends half a minute on compiling at each start, so this one keeps the
compiled module.
"""

import ctypes
import functools
import re
from importlib.metadata import version
from importlib.resources import files

import wasmtime
from google._upb._message import SetAllowOversizeProtos
from installs import _cached
from zetasql.wasi import get_wasm_path
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.proto import options_pb2, simple_catalog_pb2

SetAllowOversizeProtos(True)  # the tree of a long sum is deeper than is otherwise allowed

# Parts of the language that BigQuery has. All others stay off.
FEATURES = """
    ADDITIONAL_STRING_FUNCTIONS ALLOW_DASHES_IN_TABLE_NAME ANALYTIC_FUNCTIONS ANNOTATION_FRAMEWORK
    BIGNUMERIC_TYPE CIVIL_TIME COLLATION_IN_EXPLICIT_CAST COLLATION_SUPPORT
    CREATE_TABLE_AS_SELECT_COLUMN_LIST CREATE_TABLE_NOT_NULL DATE_ARITHMETICS DATE_TIME_CONSTRUCTORS
    EXTENDED_DATE_TIME_SIGNATURES GROUPING_BUILTIN GROUPING_SETS INTERVAL_TYPE IS_DISTINCT JSON_TYPE
    NULLS_FIRST_LAST_IN_ORDER_BY NUMERIC_TYPE OMIT_INSERT_COLUMN_LIST ORDER_BY_IN_AGGREGATE
    PARAMETERIZED_TYPES PRESERVE_ANNOTATION_IN_IMPLICIT_CAST_IN_SCAN QUALIFY SAFE_FUNCTION_CALL
    SELECT_STAR_EXCEPT_REPLACE UNENFORCED_PRIMARY_KEYS WITH_ON_SUBQUERY
"""
LANGUAGE = options_pb2.LanguageOptionsProto(
    product_mode="PRODUCT_EXTERNAL",
    enabled_language_features=[f"FEATURE_{name}" for name in FEATURES.split()],
    reserved_keywords=["QUALIFY"],
)
# A project can set a zone of its own, which must change no answer.
OPTIONS = options_pb2.AnalyzerOptionsProto(
    language_options=LANGUAGE, default_timezone="America/Los_Angeles"
)


class RefusalError(Exception):
    """Of a statement."""


def compiled(engine):
    def compile_into(folder):
        folder.mkdir()
        module = wasmtime.Module.from_file(engine, get_wasm_path())
        (folder / "module").write_bytes(module.serialize())

    folder = _cached(f"zetasql-{version('zetasql')}-wasmtime-{version('wasmtime')}", compile_into)
    return wasmtime.Module.deserialize_file(engine, str(folder / "module"))


class Module:
    """Calls the methods of ZetaSQL's local service, which take and give protocol buffers."""

    def __init__(self):
        config = wasmtime.Config()
        config.shared_memory = True
        config.cranelift_opt_level = "none"
        engine = wasmtime.Engine(config)
        system = wasmtime.WasiConfig()
        system.preopen_dir(str(files("tzdata") / "zoneinfo"), "/usr/share/zoneinfo")
        self.store = wasmtime.Store(engine)
        self.store.set_wasi(system)
        linker = wasmtime.Linker(engine)
        linker.define_wasi()
        self.exports = linker.instantiate(self.store, compiled(engine)).exports(self.store)
        self.run("_initialize")

    def run(self, function, *arguments):
        return self.exports[function](self.store, *arguments)

    def address(self, pointer):
        return ctypes.addressof(self.exports["memory"].data_ptr().contents) + pointer % 2**32

    def read(self, pointer, size):
        return ctypes.string_at(self.address(pointer), size)

    def call(self, method, **fields):
        request = getattr(service, f"{method}Request")(**fields).SerializeToString()
        question, size = self.run("wasm_malloc", len(request)), self.run("wasm_malloc", 4)
        ctypes.memmove(self.address(question), request, len(request))
        answer = self.run(f"ZetaSqlLocalService_{method}", question, len(request), size)
        try:
            if not answer:
                failure = self.run("wasm_get_last_error"), self.run("wasm_get_last_error_size")
                raise RefusalError(
                    re.sub(r"^Code: \d+, Message: ", "", self.read(*failure).decode())
                )
            response = self.read(answer, int.from_bytes(self.read(size, 4), "little"))
            return getattr(service, f"{method}Response").FromString(response)
        finally:
            for pointer in question, size, answer:
                self.run("wasm_free", pointer)


module = functools.cache(Module)


def parse(script):
    """The syntax tree of each statement. Its locations count the script's bytes."""
    tree = module().call("Parse", sql_statement=script, allow_script=True, options=LANGUAGE)
    return [specific(each) for each in tree.parsed_script.statement_list_node.statement_list]


def table_names(statement):
    """The path of each table that it reads or changes."""
    found = module().call(
        "ExtractTableNamesFromStatement", sql_statement=statement, options=LANGUAGE
    )
    return [tuple(name.table_name_segment) for name in found.table_name]


def catalog(tables):
    """Of objects with `columns`, each under its path."""
    root = simple_catalog_pb2.SimpleCatalogProto(name="root")
    root.builtin_function_options.language_options.CopyFrom(LANGUAGE)
    root.named_type.add(name="INTEGER", type={"type_kind": "TYPE_INT64"})  # BigQuery's own alias
    for (*folders, name), table in tables.items():
        place = root
        for folder in folders:
            inner = {each.name: each for each in place.catalog}
            place = inner[folder] if folder in inner else place.catalog.add(name=folder)
        place.table.add(name=".".join([*folders, name]), name_in_catalog=name, column=table.columns)
    return root


def analyse(statement, tables):
    """Checks its names and types, and returns the resolved tree."""
    response = module().call(
        "Analyze", sql_statement=statement, simple_catalog=catalog(tables), options=OPTIONS
    )
    return specific(response.resolved_statement)


def with_one_name(query, path):
    """Rows can be given only to tables at the catalog's root, so a path becomes one name there."""
    spelt = r"\.".join(f"`?{re.escape(part)}`?" for part in path)
    reference = rf"(?i)\b(FROM|JOIN)\s+{spelt}(?![\w.`])"
    flat = rf"\1 `{'.'.join(path)}`"
    query = re.sub(rf"{reference}(?=\s*(\)|WHERE\b))", f"{flat} AS `{path[-1]}`", query)
    return re.sub(reference, flat, query)


def evaluate(query, tables):
    """Its columns, and its rows as lists of values."""
    for path in tables:
        query = with_one_name(query, path)
    query = query.replace("APPROX_COUNT_DISTINCT(", "COUNT(DISTINCT ")  # which it only analyses
    tables = {(".".join(path),): table for path, table in tables.items()}
    content = {
        name: {"table_data": {"row": [{"cell": row} for row in table.rows]}}
        for (name,), table in tables.items()
    }
    response = module().call(
        "EvaluateQuery",
        sql=query,
        simple_catalog=catalog(tables),
        options=OPTIONS,
        table_content=content,
    )
    return response.prepared.columns, [list(row.cell) for row in response.content.table_data.row]


# ---- Trees. A node is wrapped once for each of its base classes, and holds each as `parent`. ----


def specific(node):
    while node.DESCRIPTOR.name.startswith("Any"):
        node = getattr(node, node.WhichOneof("node"))
    return node


def kind(node):
    return node.DESCRIPTOR.name.removesuffix("Proto")


def field(node, name):
    node = specific(node)
    while name not in node.DESCRIPTOR.fields_by_name:
        node = node.parent
    return getattr(node, name)


def text_of(node, script):
    place = field(node, "parse_location_range")
    return script.encode()[place.start : place.end].decode()
