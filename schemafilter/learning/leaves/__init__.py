"""Every value of some records that could become a column."""
