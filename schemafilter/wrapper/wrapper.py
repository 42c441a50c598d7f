"""The wrapper: what was learned from a site, ready for its further pages."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any

import msgspec

from schemafilter.errors import InputError, MisfitError
from schemafilter.files import StrPath, read_document, write_json
from schemafilter.pages.load import Markup
from schemafilter.pages.page import Page
from schemafilter.schema.steps import Step, apply_steps
from schemafilter.values.kinds import ValueKind
from schemafilter.wrapper.apply.assembly import Record
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.apply.reading import Reading
from schemafilter.wrapper.columns import sources_of
from schemafilter.wrapper.display import Records, wrapper_as_html
from schemafilter.wrapper.inputs import to_page
from schemafilter.wrapper.model import FORMAT, FORMATS, Decision, WrapperFile
from schemafilter.wrapper.selectors.running import Runner
from schemafilter.wrapper.structured import typed_as_read
from schemafilter.wrapper.validation import fault_in

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

log = logging.getLogger("schemafilter")


class Wrapper:
    """Extracts the records of one site's pages. Get one from ``learn`` or ``Wrapper.load``."""

    def __init__(
        self, data: WrapperFile, name: str = "WRAPPER", registry: Registry | None = None
    ) -> None:
        self.data = data
        self.name = name
        self.registry = registry
        """Where its lifts and kinds of value come from, if not from the installed plugins."""

    def __repr__(self) -> str:
        return f"<Wrapper of {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        return wrapper_as_html(self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Wrapper, (self.data, self.name)

    @classmethod
    def load(cls, path: StrPath, registry: Registry | None = None) -> Wrapper:
        """Read a saved wrapper, or raise ``InputError``."""
        name = os.fspath(path)
        try:
            data = msgspec.convert(read_document(path, *FORMATS), WrapperFile)
            fault = fault_in(data)
        except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
            fault = str(error)
        if fault:
            raise InputError(f"{name}: the wrapper is damaged: {fault}")
        return cls(data, name, registry)

    def save(self, path: StrPath) -> None:
        """Write it as JSON, whole or not at all."""
        write_json(path, {**msgspec.to_builtins(self.data), "format": FORMAT})

    @property
    def columns(self) -> list[str]:
        """The keys of its records, in order, without those that start with ``_``."""
        return list(apply_steps(self._reader.assembler.record((), None), self.data.steps))

    @property
    def decisions(self) -> list[Decision]:
        """What the classifiers chose in learning, how surely, and by which features."""
        return list(self.data.learned.decisions)

    @property
    def confidence(self) -> float:
        """The probability that all those choices are right. It is 1 if the user made them all."""
        return prod(decision.confidence for decision in self.decisions) * 1.0

    @cached_property
    def confidences(self) -> dict[str, float]:
        """For each column, the probability that its values are right, and those of the records."""
        own = {field.name: field.confidence for field in self.data.fields}
        return {
            column: round(prod(own.get(name) or 1.0 for name in names) * self.confidence, 3)
            for column, names in sources_of(self.data).items()
        }

    @property
    def labels(self) -> dict[str, str]:
        """By field name, the label that the pages show beside its values."""
        return {field.name: field.label for field in self.data.fields if field.label}

    def extract(
        self,
        page: object = None,
        *,
        html: str | bytes | None = None,
        url: str | None = None,
        typed: bool = False,
    ) -> list[Record]:
        """Return the records of a page; none if it says "no results".

        ``page`` is a path, bytes, an lxml tree, or a response from Scrapy, requests or httpx.
        Raises ``MisfitError`` if it does not follow the template, is blocked or has not loaded.
        A list that has moved, a changed column and data left behind raise doubts.
        ``typed`` gives numbers, prices and dates, in the format that this page's values show.
        """
        given = to_page(page, html=html, url=url)
        reading = self._reading_of(given)
        if reading.cut:
            log.warning("%s: %s", given.name, reading.cut)
        for remark in reading.remarks:
            remark.tell(given.name)
        if not typed:
            return Records(reading.records)
        return Records(typed_as_read(reading.records, {self.name: self.data}, self._kinds))

    def _reading_of(self, given: Page | Markup) -> Reading:
        """Return the records with all that there is to say of them, or raise ``MisfitError``."""
        reading = self._runner.read(given)
        if reading.misfit:
            pages = given.name if given.path else "PAGES"  # A member of an archive is no file.
            hint = f"schemafilter repair {pages} -w {self.name} -o new.json"
            is_mendable = self.name != "WRAPPER" and not reading.is_withheld
            raise MisfitError(given.name, reading.misfit + f". Try: {hint}" * is_mendable)
        return reading

    def read(self, page: Page) -> Reading:
        """Return the records with how well they fit. A misfit is reported in it, not raised."""
        return self._reader.read(page)

    def skim(self, page: Page | Markup) -> Reading:
        """Like ``read`` and much quicker, but without the places of the values on the page."""
        return self._runner.read(page)

    def with_steps(self, steps: Iterable[Step]) -> Wrapper:
        """Return a copy that also runs these steps, such as ``Join``, on each record."""
        data = msgspec.structs.replace(self.data, steps=[*self.data.steps, *steps])
        return Wrapper(data, self.name, self.registry)

    @cached_property
    def _kinds(self) -> list[ValueKind]:
        from schemafilter.plugin.registry import load_plugins

        return list((self.registry or load_plugins()).kinds.values())

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.data, self.registry)

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self._reader, self.data.selectors())
