"""Drift: how new rows differ from those that a model learned.

counting  has the database count the rows, by the model's features and bins
cells     lays the model's counts and the new ones side by side
index     the population stability index of those cells, or of two normal curves
figures   a row for each column
"""
