"""Where the records are on a page, and what their fields are called."""
