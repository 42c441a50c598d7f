import json
import random
from pathlib import Path

import pytest

import schemafilter

TITLES = [
    json.loads(line)["title"]
    for line in (Path(__file__).parents[3] / "fixtures/sync/expected.jsonl")
    .read_text()
    .splitlines()
]
FIRST = ["Ada", "Ben", "Cora", "Dev", "Elin", "Femi", "Gus", "Hana", "Ivo", "June"]
LAST = ["Okafor", "Lind", "Marsh", "Tanaka", "Reyes", "Novak", "Quinn", "Haddad", "Berg"]


@pytest.fixture
def books():
    """Return a function that invents books. The same seed gives the same ones."""

    def books(seed, count=24):
        pick = random.Random(seed)
        return [
            {
                "title": pick.choice(TITLES),
                "author": f"{pick.choice(FIRST)} {pick.choice(LAST)}",
                "format": pick.choice(["Paperback", "Hardcover", "Audio CD"]),
                "season": pick.choice(["Spring", "Summer", "Autumn", "Winter"]),
                "month": pick.choice(["March", "April", "July", "October"]),
                "year": str(pick.randint(1990, 2020)),
                "price": f"${pick.randint(4, 60)}.{pick.randint(10, 99)}",
                "phone": f"(555) {pick.randint(200, 999)}-{pick.randint(1000, 9999)}",
            }
            for _ in range(count)
        ]

    return books


@pytest.fixture
def shop(tmp_path, books):
    """Write a source of the books that its name seeds, with a cell for each format string."""

    def shop(name, /, *cells, count=24, **named):
        layout = {f"f{number}": cell for number, cell in enumerate(cells, 1)} | named
        rows = [
            {key: cell.format(**one) for key, cell in layout.items()} for one in books(name, count)
        ]
        (tmp_path / f"{name}.json").write_text(json.dumps(rows))
        return tmp_path / f"{name}.json"

    return shop


@pytest.fixture
def sync(registry):
    return lambda *sources, **options: schemafilter.sync(sources, registry=registry, **options)
