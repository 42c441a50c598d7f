import pytest

import schemafilter
from checks.shop import books, items, page


@pytest.fixture(scope="session")
def shop_wrapper(registry):
    pages = [schemafilter.parse_page(page(items(books(12, n))), name=f"{n}.html") for n in (0, 1)]
    return schemafilter.learn(pages, visual="off", registry=registry)
