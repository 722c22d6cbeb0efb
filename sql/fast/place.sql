SELECT t.*, {{ rank }} AS place{{ place }}
FROM BestLeft{{ place }} t
