"""Finding, decoding and parsing pages."""
