from copy import deepcopy
from pathlib import Path

import pytest

import schemafilter
from exporting import sites

BOOKSHOP = Path(__file__).parents[2] / "fixtures/sites/bookshop"


@pytest.fixture(scope="session")
def learned_cards(registry):
    return sites.learn(registry, sites.card)


@pytest.fixture
def cards(learned_cards):
    return deepcopy(learned_cards)


@pytest.fixture(scope="session")
def bookshop(registry):
    return schemafilter.learn(BOOKSHOP, visual="off", registry=registry)
