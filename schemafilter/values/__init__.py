"""Text by itself, with no page around it: tokens, labels and cuts."""
