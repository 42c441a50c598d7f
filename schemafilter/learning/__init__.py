"""The way from pages to a wrapper: sampling, induction, passes, and the choice of records."""
