"""Asks a live database for counts and summaries, and decides what to ask next."""
