SELECT t.*, {{ rank }} AS other_class
FROM BestOther t
