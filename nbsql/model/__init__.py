"""What a model is: its spec, counts and weights. No SQL and no database."""
