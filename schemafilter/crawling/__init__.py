"""Live sites: fetching politely with Scrapy, following a list, and joining its detail pages."""
