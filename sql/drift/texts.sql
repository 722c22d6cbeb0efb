SELECT {{ count }} FROM {{ rows }} t WHERE {{ text }} IS NOT NULL
