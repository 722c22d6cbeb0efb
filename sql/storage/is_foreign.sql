(item = 'format' AND name <> {{ version | lit }})
  OR (item = 'source' AND name <> {{ source | lit }}) OR (item = 'target' AND name <> {{ target | lit }})
