SELECT t.*, {{ best }} AS best_merit FROM Merits t
