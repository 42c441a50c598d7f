"""The third decision: what each leaf means, and so which columns the table has."""
