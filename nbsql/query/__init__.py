"""Builds SQL: quoting, expressions, named stages and scripts. No Naive Bayes and no driver."""
