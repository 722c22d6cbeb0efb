"""Learns a model from a live database, which only returns counts and sums.

survey -> a method's structure (bins, pairs) -> counting -> limits. fit.py has the whole.
"""
