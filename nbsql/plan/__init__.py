"""Pure functions from a spec to SQL statements. Nothing here imports a driver."""
