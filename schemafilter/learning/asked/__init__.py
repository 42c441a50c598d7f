"""Finds the fields that the user asks for by name."""
