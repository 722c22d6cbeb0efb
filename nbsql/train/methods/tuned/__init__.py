"""The tuned method."""
