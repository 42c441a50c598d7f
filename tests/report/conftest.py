import pytest

import schemafilter
from report.views import BOOKSHOP
from schemafilter.browser.boxes import find_chromium


@pytest.fixture(scope="session")
def bookshop(registry):
    return schemafilter.learn([BOOKSHOP], visual="off", registry=registry)


@pytest.fixture(scope="module")
def tab():
    """A reader's own browser, in which scripts run and requests would go out."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_chromium())
        yield browser.new_page(viewport={"width": 1400, "height": 800})
        browser.close()
