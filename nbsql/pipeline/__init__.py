"""The article's stages, as pure functions from a spec to SQL. Their templates are in sql/pipeline.

raw_data -> attr_class, priors -> weights -> fit -> decision
"""
