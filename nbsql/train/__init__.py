"""Learns a model from a live database, which only returns counts and sums."""
