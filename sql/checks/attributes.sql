SELECT DISTINCT attribute FROM Vertical WHERE attribute IS NOT NULL
