{# Each row is one line of hex digits and numbers, which no client's format can alter. #}
SELECT {{ line }} AS line
FROM (
  {{ model | indent }}
) parts
