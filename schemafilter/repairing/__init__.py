"""Carries an old wrapper's fields over to a redesigned site."""
