{# A condition that is true, or else stops the statement. #}
(SELECT CASE WHEN {{ condition }} THEN 1
  ELSE {{ refusal }} END
 FROM {{ rows | indent }}) = 1
