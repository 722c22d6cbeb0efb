(SELECT 1 AS one FROM {{ rows }} t WHERE {{ id }} IS NULL)
