SELECT COUNT(*) FROM {{ source.relation }} t
