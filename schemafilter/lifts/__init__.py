"""Lifts rewrite a copy of a page, so that its markup says what a reader sees.

They run in the same way when learning and when applying, and a wrapper names those that it needs.
"""
