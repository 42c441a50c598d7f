"""The data that a page holds for machines: JSON-LD, microdata, meta tags and JSON in scripts."""
