SELECT * FROM {{ relation }} t WHERE 1 = 0
