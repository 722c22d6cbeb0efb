{# Replaces a model's contents. Tables are emptied and refilled, never dropped, so that views
   and grants survive. Without transactions, `to` are new tables that swap.sql puts in place. #}
{% if d.transactions %}
{% if d.lock %}
-- Replace: one writer at a time. Readers see the old model until the commit.
{{ d.lock(to.info | ident) }};
{% else %}
-- Replace: readers see the old model until the commit.
{% endif %}
{% endif %}
{% if first %}
{{ first }};

{% endif %}
{% if owner %}
{% set foreign %}(item = 'format' AND name <> {{ version | string | lit }}) OR (item = 'source' AND name <> {{ owner.source | lit }}) OR (item = 'target' AND name <> {{ owner.target | lit }}){% endset %}
{% set allowed %}CASE WHEN {{ foreign }}
  THEN {{ m.fail("That model is of another table, target or format. Add --replace to overwrite it.", "seq" | safe) }} ELSE 1 END{% endset %}
{% endif %}
{% if d.transactions %}
{% set always_filled = {
  "info": "detail, kind, item", "bins": "centre, low, high", "attrclass": "squares, total, freq",
  "priors": "class_rank, freq, probability", "weights": "curve, mean, weight",
} %}
{% if checked %}
-- Each DELETE takes every row of a model's table, and fails on any other table of that name.
{% endif %}
{% for part in emptied %}
{% if part == "info" and owner %}
DELETE FROM {{ to.info | ident }} WHERE {{ allowed }} = 1;
{% elif checked %}
DELETE FROM {{ to[part] | ident }} WHERE COALESCE({{ always_filled[part] | safe }}) IS NOT NULL;
{% else %}
DELETE FROM {{ to[part] | ident }};
{% endif %}
{% endfor %}
{% elif owner and checked %}
-- Replace: only a model of the same table and target.
SELECT 1 FROM {{ tables.info | ident }} WHERE {{ allowed }} = 0;
{% endif %}

{% if bins %}
-- Bins: where each numeric attribute is cut.
{{ bins | join(";\n") }};

{% endif %}
-- AttrClass: the counts, which are the model. One statement, so all come from the same rows.
{{ counts | join(";\n") }};

-- Priors: P(class), and the order that settles ties.
{{ priors }};
{% if checked %}

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM {{ to.priors | ident }}) k
WHERE CASE WHEN n BETWEEN 2 AND {{ most_classes }} THEN 1
  ELSE {{ m.fail("The rows are empty, or do not hold from 2 to %d classes." % most_classes, "n" | safe) }} END = 0;
{% endif %}

-- Weights: from counts to the logarithms that scoring looks up.
{{ weights }};
{% if info %}

-- Info: what nbsql needs to open the model.
{{ info | join(";\n") }};
{% endif %}
{% if checked and (d.carries_on or d.survives_errors) %}
{% set incomplete %}
NOT EXISTS (SELECT 1 FROM {{ to.weights | ident }})
  OR (SELECT COUNT(*) FROM {{ to.priors | ident }}) NOT BETWEEN 2 AND {{ most_classes }}
{% if owner %}
  OR {{ foreign }}
{% endif %}
{% endset %}

-- Check: undo everything if the client carried on after an error.
{% if d.carries_on %}
UPDATE {{ d.or_rollback }} {{ to.info | ident }} SET item = NULL
WHERE {{ incomplete }};
{% else %}
{# No statement can roll back by failing here, so the COMMIT itself is made conditional. #}
SET @nbsql_end = 'DO 0';
SELECT IF(COUNT(*) > 0 AND SUM({{ incomplete }}) = 0, 'COMMIT', 'DO 0')
INTO @nbsql_end FROM {{ to.info | ident }};
PREPARE nbsql_end FROM @nbsql_end;
EXECUTE nbsql_end;
ROLLBACK;
{% endif %}
{% endif %}
