"""The framework's side of sync: sources as trees, the rules file, the table and its account."""
