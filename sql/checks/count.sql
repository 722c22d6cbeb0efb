SELECT COUNT(*) FROM {{ rows }} t
