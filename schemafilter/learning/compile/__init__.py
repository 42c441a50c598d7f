"""Turns a schema tree and its chosen fields into a wrapper."""
