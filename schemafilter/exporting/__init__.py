"""Takes a wrapper into other tools: XPaths, a parsel module, a JSON Schema."""
