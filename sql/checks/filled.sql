(SELECT 1 AS one FROM {{ rows }} t WHERE {{ value }} IS NOT NULL)
