"""Reading a report, and small inputs to make one from."""

import json
from pathlib import Path

import lxml.html

ROOT = Path(__file__).parents[2]
BOOKSHOP = ROOT / "fixtures/sites/bookshop"
TREE = ROOT / "fixtures/formats/tree-1.json"

PEOPLE = ["Ann Abbott", "Boris Brandt", "Chloe Dubois", "Elena Gallo", "Farid Hayes", "Greta Lund"]


class Report:
    def __init__(self, path):
        self.root = lxml.html.fromstring(path.read_text("utf-8"))

    def texts(self, xpath):
        return [_text(one) for one in self.root.xpath(xpath)]

    def rows(self, xpath):
        """Each element as the texts of its children."""
        return [[_text(cell) for cell in row] for row in self.root.xpath(xpath)]


def _text(element):
    return " ".join(" ".join(element.itertext()).split())


def within(name):
    return f"//*[contains(concat(' ', @class, ' '), ' {name} ')]"


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def staff(count, start=0):
    return [
        {"name": f"{PEOPLE[n % 6].split()[0]} {PEOPLE[n // 6 % 6].split()[1]}", "pay": f"${n}.50"}
        for n in range(start + 10, start + 10 + count)
    ]


def write_sources(folder):
    """Two sources with a name and a pay, and a third that has both in one field."""
    joined = [{"who": f"{row['name']} - {row['pay']}"} for row in staff(20, 40)]
    sources = {"north": staff(20), "south": staff(20, 20), "west": joined}
    return [write_rows(folder / f"{name}.jsonl", rows) for name, rows in sources.items()]
