-- Chosen: the class in first place.
SELECT t.*, {{ rank }} AS chosen FROM {{ rows }} t
