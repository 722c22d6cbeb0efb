DESCRIBE (SELECT * FROM {{ relation }} t)
