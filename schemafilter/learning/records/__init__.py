"""The first two decisions: list or page, and which set holds the records."""
