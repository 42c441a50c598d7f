"""Hook specifications, the registry and the order of passes."""
