"""The selector compiler: from a wrapper to CSS and XPath, both to run it and to export it."""
