"""Running wrappers over many pages: in one process, on all cores, or on a cluster."""
