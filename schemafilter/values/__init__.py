"""Text by itself, with no page around it: kinds of value, tokens, labels and cuts."""
