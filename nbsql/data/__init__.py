"""Columns, tables and single values as nbsql sees them, whatever the engine."""
