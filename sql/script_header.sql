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
-- If it fails: the previous model stays whole, or during the last renames there is none
    {%- if job in ("fit", "store") %}. Safe to run twice{% endif +%}
  {% endif %}
{% elif writes %}
-- Creates:     {{ writes | join }}
-- Privileges:  SELECT on what it reads; the right to create{% if replace %}, empty and fill{% endif %} what it creates
{% else %}
-- Creates:     nothing
-- Privileges:  SELECT on what it reads
{% endif %}
{% if has_checks %}
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
{% endif %}
{% if command %}
-- Run:         {{ command }}
{% endif %}
{% if preamble %}

{{ preamble }}
{% endif %}
