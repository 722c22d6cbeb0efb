"""Finds the rows that a command names, and checks that they can be read."""
