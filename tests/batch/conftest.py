import pytest

import schemafilter
from two_sites import jobs_page, shop_page


def learned(page_of, folder, name):
    pages = [schemafilter.parse_page(page_of(number)) for number in (100, 200)]
    schemafilter.learn(pages, visual="off", passes=[]).save(folder / name)
    return folder / name


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    return learned(shop_page, tmp_path_factory.mktemp("wrappers"), "shop.json")


@pytest.fixture(scope="package")
def jobs(tmp_path_factory):
    return learned(jobs_page, tmp_path_factory.mktemp("wrappers"), "jobs.json")
