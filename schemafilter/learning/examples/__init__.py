"""Examples: records that are known to be right, and what they say of sets and leaves."""
