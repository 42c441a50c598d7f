"""Compiling, applying, saving and exporting wrappers."""
