"""The tests that the pytest plugin makes of one folder: one for the records, and one per field."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pytest

from schemafilter.checks.pages import load_pages
from schemafilter.errors import SchemafilterError
from schemafilter.tables.read import read_records
from schemafilter.tables.write import write_records
from schemafilter.wrapper.wrapper import Wrapper

Record = dict[str, Any]

MOST_SHOWN = 5
ADVICE = "If the new records are right, run pytest --schemafilter-update"


class Fixture(pytest.File):
    def __init__(self, *, expected: Path, updating: bool, **others: Any) -> None:
        super().__init__(**others)
        self.expected_file = expected
        self.updating = updating

    def collect(self) -> Iterator[pytest.Item]:
        if self.updating:
            yield Update.from_parent(self, name="update")
            return
        try:
            keys = [
                *Wrapper.load(self.path).columns,
                *(key for one in self.expected for key in one),
            ]
        except SchemafilterError as error:
            raise self.CollectError(str(error)) from error
        yield Count.from_parent(self, name="records")
        for key in dict.fromkeys(keys):
            if not key.startswith("_"):
                yield FieldValues.from_parent(self, name=f"field[{key}]", key=key)

    @cached_property
    def expected(self) -> list[Record]:
        return list(read_records(self.expected_file))

    @cached_property
    def extracted(self) -> list[Record] | SchemafilterError:
        """Read once for all the folder's tests. A page is named from the folder, on any system."""
        folder = self.path.parent
        try:
            wrapper = Wrapper.load(self.path)
            return [
                {**record, "_page": Path(page.name).relative_to(folder).as_posix()}
                for page in load_pages(folder)
                for record in wrapper.extract(page)
            ]
        except SchemafilterError as error:
            return error


class _Test(pytest.Item):
    parent: Fixture

    @property
    def extracted(self) -> list[Record]:
        if isinstance(found := self.parent.extracted, SchemafilterError):
            pytest.fail(str(found), pytrace=False)
        return found

    def by_page(self) -> tuple[dict[str, list[Record]], dict[str, list[Record]]]:
        """The expected and the extracted records by page, so that one fault shifts no other."""
        pages = sorted({one["_page"] for one in self.extracted}, key=len, reverse=True)
        named = all("_page" in one for one in self.parent.expected)
        expected, extracted = defaultdict(list), defaultdict(list)
        for one in self.parent.expected:
            # `schemafilter extract` writes the path as it was given, with the folder in front.
            given = str(one["_page"]).replace("\\", "/") if named else "the pages"
            page = next((page for page in pages if f"/{given}".endswith(f"/{page}")), given)
            expected[page].append(one)
        for one in self.extracted:
            extracted[one["_page"] if named else "the pages"].append(one)
        return expected, extracted

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.path.parent.name}: {self.name}"


class Update(_Test):
    def runtest(self) -> None:
        write_records(self.extracted, self.parent.expected_file)


class Count(_Test):
    def runtest(self) -> None:
        expected, extracted = self.by_page()
        _fail_on(
            [
                f"{page}: expected {len(expected[page])} records, got {len(extracted[page])}"
                for page in sorted(expected.keys() | extracted.keys())
                if len(expected[page]) != len(extracted[page])
            ]
        )


class FieldValues(_Test):
    def __init__(self, *, key: str, **others: Any) -> None:
        super().__init__(**others)
        self.key = key

    def runtest(self) -> None:
        expected, extracted = self.by_page()
        differences = []
        for page in sorted(expected.keys() | extracted.keys()):
            wanted, got = self._shown(expected[page]), self._shown(extracted[page])
            pairs = zip_longest(wanted, got, fillvalue="no record")
            differences += [
                f"{page}, record {number}: expected {a}, got {b}"
                for number, (a, b) in enumerate(pairs, 1)
                if a != b
            ]
        _fail_on(differences)

    def _shown(self, records: list[Record]) -> list[str]:
        return [
            json.dumps(one[self.key], ensure_ascii=False, sort_keys=True)
            if self.key in one
            else "no such field"
            for one in records
        ]


def _fail_on(differences: list[str]) -> None:
    if differences:
        more = [f"and {len(differences) - MOST_SHOWN} more"] * (len(differences) > MOST_SHOWN)
        pytest.fail("\n".join([*differences[:MOST_SHOWN], *more, ADVICE]), pytrace=False)
