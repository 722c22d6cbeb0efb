(SELECT 1 AS one FROM {{ rows }} t GROUP BY {{ ids | join }} HAVING COUNT(*) > 1 OR {{ any_is_null }})
