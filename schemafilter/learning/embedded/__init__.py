"""Chooses the records and the facts that pages state only in their embedded data."""
