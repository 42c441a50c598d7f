"""Finding, decoding and parsing pages, and their boxes from the browser."""
