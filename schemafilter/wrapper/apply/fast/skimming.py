"""Reads page after page of one site, and stops parsing the boilerplate that they repeat.

Only parts that the wrapper does not look into may be left out. Where that turns out not to hold,
the page is parsed whole, so its records never depend on the pages before it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from schemafilter.pages.boilerplate import Block, hollow_out, hollows_in, shared_blocks
from schemafilter.pages.load import Markup
from schemafilter.pages.page import Page
from schemafilter.wrapper.apply.fast.planned import NotWholeError
from schemafilter.wrapper.apply.locating import with_class
from schemafilter.wrapper.apply.reader import Reader, Reading

FIRST_COMPARISON = 8
"""Pages. Comparing two costs as much as reading a few, which a short run would not win back."""
COMPARE_EVERY = 1000
"""A crawl moves on to other sections, with other menus."""
PATIENCE = 8
"""A block, or the whole shortcut, is given up once it has failed this much more than it worked."""


class Skimmer:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.blocks: Sequence[Block] = ()
        self._due = FIRST_COMPARISON
        self._earlier: tuple[bytes, object] | None = None
        self._failures: Counter[Block | None] = Counter()

    def skim(self, markup: Markup) -> Reading:
        reading = self._without_boilerplate(markup) if self.blocks else None
        reading = reading or self.reader.skim(markup.parse(lean=True))
        self._due -= 1
        if self._due <= 0 and reading.records and self.reader.data.records == "list":
            self._compare(markup.data, reading)
        return reading

    def _without_boilerplate(self, markup: Markup) -> Reading | None:
        data, found = hollow_out(markup.data, self.blocks)
        if len(found) < len(self.blocks):
            self._count_absences(found)
        page = markup.parse(lean=True, shortened=data)
        hollows = hollows_in(page.root, found)
        try:
            reading = None if hollows is None else self.reader.by_plans(page, hollows)
        except NotWholeError as error:
            self._give_up(error.blocks)
            reading = None
        if self._keeps_failing(None, has_failed=reading is None):
            self.blocks = ()
        return reading

    def _count_absences(self, found: Sequence[Block]) -> None:
        self._give_up(
            [one for one in self.blocks if self._keeps_failing(one, has_failed=one not in found)]
        )

    def _keeps_failing(self, what: Block | None, *, has_failed: bool) -> bool:
        self._failures[what] = max(0, self._failures[what] + (1 if has_failed else -1))
        return self._failures[what] > PATIENCE

    def _give_up(self, blocks: Collection[Block]) -> None:
        self.blocks = [block for block in self.blocks if block not in blocks]

    def _compare(self, data: bytes, reading: Reading) -> None:
        """Wait for two pages with different records: the same list would look like boilerplate."""
        record = {**reading.records[0], "_page": None}
        if (earlier := self._earlier) is None:
            self._earlier = data, record
        elif earlier[1] != record:
            self.blocks = shared_blocks(data, earlier[0], self._may_hold_records)
            self._due, self._earlier, self._failures = COMPARE_EVERY, None, Counter()

    def _may_hold_records(self, block: Page) -> bool:
        name = self.reader.data.locator.anywhere
        return bool(name and with_class(block.body, name))
