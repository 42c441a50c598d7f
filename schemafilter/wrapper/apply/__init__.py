"""Reads a page with a wrapper. It calls no plugin and needs no browser."""
