(item = 'format' AND name NOT IN ({{ versions | lits }}))
  OR (item = 'source' AND name <> {{ source | lit }}) OR (item = 'target' AND name <> {{ target | lit }})
