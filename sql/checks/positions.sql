SELECT {{ position }} FROM {{ rows }} t ORDER BY 1
