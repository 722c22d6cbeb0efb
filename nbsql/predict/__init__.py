"""Scores rows with a fitted model, and puts the result where it was asked for."""
