"""Connections and files. Nothing here knows Naive Bayes."""
