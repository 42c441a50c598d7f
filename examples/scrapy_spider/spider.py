"""A spider without a selector for any field: a wrapper reads each page, and the items are checked.

docs/crawling.md has the commands that run it.
"""

from typing import ClassVar
from urllib.parse import urlsplit

import scrapy

import schemafilter


class ListSpider(scrapy.Spider):
    name = "list"
    custom_settings: ClassVar = {
        "EXTENSIONS": {"schemafilter.scrapy.CheckItems": 500},
        "ROBOTSTXT_OBEY": True,
    }

    def __init__(self, url, wrapper, **others):
        super().__init__(**others)
        self.url = url
        self.allowed_domains = [urlsplit(url).hostname]
        self.wrapper = schemafilter.Wrapper.load(wrapper)

    async def start(self):
        # Unlike one of start_urls, this page is not read again when a pager links back to it.
        yield scrapy.Request(self.url)

    def parse(self, response):
        # Further pages are asked for first, so that one page that does not fit ends no crawl.
        yield from response.follow_all(xpath="//a[@rel='next'] | //*[has-class('pager')]//a")
        yield from self.wrapper.extract(response)
