"""Types, their instances, and the tree file."""
