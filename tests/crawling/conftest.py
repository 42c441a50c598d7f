from functools import partial

import pytest

import schemafilter
from loopback import Server
from schemafilter.doubts import doubts_raised


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def other_site():
    with Server() as server:
        yield server


@pytest.fixture
def doubts():
    with doubts_raised() as raised:
        yield raised


@pytest.fixture
def crawl(registry):
    return partial(schemafilter.crawl, delay=0, visual="off", registry=registry)
