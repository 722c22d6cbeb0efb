"""Keeps models, in tables or in files."""
