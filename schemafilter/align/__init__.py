"""Tree and sequence matching, for extractors and wrappers alike."""
