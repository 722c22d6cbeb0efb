"""The script of export."""

from nbsql.api.requests import ExportScriptRequest
from nbsql.api.stored import open_model
from nbsql.emit.site import open_site
from nbsql.query.plan import Plan
from nbsql.query.script import script


def export_script(request: ExportScriptRequest) -> str:
    with open_site(request) as site:
        name = request.choice.model
        if site.reader:
            name = open_model(site.reader, name).name
        tables = site.model_tables(name)
        reads = [tables.parts[part] for part in ("info", "bins", "attrclass", "weights")]
        plan = Plan(site.dialect, [tables.export()], writes=False)
        return script(plan, "export", reads, [])
