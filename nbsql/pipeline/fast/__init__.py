"""Faster forms of AttrClass and Fit, which tests hold equal to the article's."""
