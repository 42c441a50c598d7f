"""Classifiers, assembled from whatever features are registered."""
