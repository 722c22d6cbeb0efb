"""Fits on one side of each split and scores the other."""
