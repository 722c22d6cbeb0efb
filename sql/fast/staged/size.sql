{# How many counts there are, and how many rows had no label. #}
SELECT COUNT(*), SUM(freq) FILTER (class IS NULL AND attribute = {{ prior }}) FROM {{ table | ident }}
