"""The article's stages: RawData, Priors, AttrClass, Weights, Fit and Decision."""
