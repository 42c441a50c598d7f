"""One function per command. They join the other packages and hold no algorithm."""
