SELECT 1 FROM {{ table | ident }} WHERE contains(c{{ reading.at }}, ':') LIMIT 1
