{# Every key as it is spelled, in the order of first use. #}
SELECT key
FROM (
  SELECT unnest(keys) AS key, generate_subscripts(keys, 1) AS place, row_number
  FROM (
    SELECT json_keys(json) AS keys, row_number() OVER () AS row_number
    FROM read_json_objects({{ path | lit }}, compression = 'uncompressed', hive_partitioning = false)
  )
)
GROUP BY key
ORDER BY min([row_number, place])
