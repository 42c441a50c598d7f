"""The wrapper file, its edits, and reading pages with it."""
