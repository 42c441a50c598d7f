"""Which of a record's values become fields."""
