"""Data files and frames, in and out. No Naive Bayes."""
