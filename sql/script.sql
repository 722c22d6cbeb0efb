{# The frame of an emitted script. Names in comments are cut down to harmless characters. #}
{% set titles = {
  "fit": "Fits a Naive Bayes model: counts the rows, then turns the counts into weights.",
  "update": "Adds rows to a Naive Bayes model. A second run counts them twice.",
  "forget": "Takes rows out of a Naive Bayes model. A second run takes them out twice.",
  "predict": "Classifies rows with a Naive Bayes model.",
  "explain": "Lists what each feature adds to each row's prediction.",
  "evaluate": "Fits a Naive Bayes model on some rows, scores others, and reports how it did.",
  "export": "Prints a Naive Bayes model. Save the result to a file, and nbsql reads it as --model.",
} %}
-- {{ titles[job] | safe }}
-- Written by nbsql for {{ d.name }}.
--
-- Reads:      {{ reads | map("remark") | join }}
{% if job in ("fit", "update", "forget") %}
-- {% if job == "fit" %}Creates:   {% else %}Changes:   {% endif %} {{ writes | map("remark") | join }}
-- Privileges: SELECT on what it reads; CREATE TABLE, and {% if d.transactions %}SELECT, INSERT, UPDATE and DELETE on{% else %}the right to drop and rename{% endif %} the model's tables
-- If it fails: {% if d.transactions %}the previous model stays whole{% else %}the previous model stays whole, or during the last renames there is none{% endif %}{% if job == "fit" %}. Safe to run twice{% endif %}

{% elif writes %}
-- Creates:    {{ writes | map("remark") | join }}
-- Privileges: SELECT on what it reads; the right to create{% if replace %}, empty and fill{% endif %} what it creates
{% else %}
-- Creates:    nothing
-- Privileges: SELECT on what it reads
{% endif %}
{% if d.client %}
-- Run:        {{ d.client }}
{% endif %}
{% if preamble %}

{{ d.preamble }}
{% endif %}
