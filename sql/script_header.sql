-- {{ title }} Written by nbsql for {{ engine }}.
{% if job == "store" %}
-- Learned:     from {{ reads | join }}, when this script was written. To learn from newer rows, write it again
-- Reads:       nothing
{% else %}
-- Reads:       {{ reads | join }}
{% endif %}
{% if job in ("fit", "store", "update", "forget") %}
  {% if job in ("fit", "store") %}
-- Creates:     {{ writes | join }}
  {% else %}
-- Changes:     {{ writes | join }}
  {% endif %}
  {% if has_transactions %}
-- Privileges:  SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole{% if job in ("fit", "store") %}. Safe to run twice{% endif +%}
  {% else %}
-- Privileges:  SELECT on what it reads; CREATE TABLE, and the right to drop and rename the model's tables
-- If it fails: the previous model stays whole
    {%- if not exchanges %}, or during the last renames there is none{% endif +%}
    {%- if job in ("fit", "store") %}. Safe to run twice{% endif +%}
  {% endif %}
{% elif job in ("append", "append by id") %}
-- Changes:     {{ writes | join }}, which it creates if it is missing
  {% if not has_transactions %}
-- Privileges:  SELECT on what it reads; CREATE and DROP for a work table; SELECT and INSERT on what it changes
-- If it fails: the earlier predictions stay
    {%- if job == "append by id" %}. It stops if an id is there already{% endif +%}
  {% elif job == "append" %}
-- Privileges:  SELECT on what it reads; CREATE and DROP for work tables; INSERT on what it changes
-- If it fails: the earlier predictions stay
  {% else %}
-- Privileges:  SELECT on what it reads; CREATE and DROP for work tables; SELECT, INSERT and DELETE on what it changes
-- If it fails: the earlier predictions stay. Safe to run twice
  {% endif %}
{% elif writes %}
-- Creates:     {{ writes | join }}
-- Privileges:  SELECT on what it reads; the right to create{% if replace %}, empty and fill{% endif %} what it creates
{% elif job != "dbt" %}
-- Creates:     nothing
-- Privileges:  SELECT on what it reads
{% endif %}
{% if has_checks %}
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
{% endif %}
{% if command and job != "dbt" %}
-- Run:         {{ command }}
{% endif %}
{% if preamble %}

{{ preamble }}
{% endif %}
