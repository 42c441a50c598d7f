"""Reads the records of known shapes straight from the source, and hands over all others."""
