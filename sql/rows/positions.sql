SELECT {{ m.cell(source.position) }} FROM {{ source.relation }} t ORDER BY 1
