{# The table's columns, to name those that differ. replace/may_replace.sql describes the stages. #}
WITH {{ recursive }}
{{ existing }},
{{ readers }}
SELECT name, has_default FROM Fields
