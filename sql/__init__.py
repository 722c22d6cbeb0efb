"""The SQL templates, shipped as the package nbsql.sql."""
