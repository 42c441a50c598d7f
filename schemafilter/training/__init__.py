"""Fits the models on sites with examples, and measures them on such sites."""
