{% from "files/parquet.sql" import read_files %}
{% if copied %}
{# The file is a temporary one, which the view would outlive. #}
CREATE SCHEMA IF NOT EXISTS {{ table.schema[0] | ident }};

CREATE OR REPLACE TABLE {{ table | ident }} AS SELECT * FROM {{ read_files(paths, key_folders) }};

{% endif %}
DESCRIBE SELECT * FROM {{ read_files(paths, key_folders) }}
