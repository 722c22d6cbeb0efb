-- The highest score but for the positive class's.
SELECT t.*, {{ best }} AS best_other FROM Decision t
