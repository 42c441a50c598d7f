"""Live pages: opening them politely in a browser, and saving what their scripts built."""
