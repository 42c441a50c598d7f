"""What the user chose for learning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from schemafilter.errors import InputError, unknown_name
from schemafilter.files import StrPath
from schemafilter.tables.examples import Examples, read_examples
from schemafilter.values.vocabulary import checked_names

if TYPE_CHECKING:
    from schemafilter.classify.model import Model


@dataclass(frozen=True)
class Choices:
    """See ``learn``."""

    extractor: str | None = None
    passes: Sequence[str] | None = None
    visual: str = "auto"
    records: str = "auto"
    region: int | None = None
    all_fields: bool = False
    base_url: str | None = None
    examples: Any = None
    """Whatever ``read_examples`` takes."""
    fields: Sequence[str] = ()
    model: StrPath | Model | None = None
    is_for_these_pages: bool = False
    """The wrapper is used once. Compiling selectors pays only if there are more pages to read."""
    is_cut_later: bool = False
    """Other sources will say where its texts are cut, so none is there both whole and in part."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", checked_names(self.fields))
        if not isinstance(self.examples, Examples):
            given = {} if self.examples is None else self.examples
            object.__setattr__(self, "examples", read_examples(given))
        if self.records not in ("auto", "list", "page"):
            raise unknown_name("kind of records", self.records, ("auto", "list", "page"))
        if self.visual not in ("auto", "on", "off"):
            raise unknown_name("visual mode", self.visual, ("auto", "on", "off"))
        if self.region is not None and self.records == "page":
            raise InputError("--region picks a list, so it cannot go with --records page")

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> Choices:
        """Take the choices out of a command's keywords, and leave the others there."""
        given = {key.name: options.pop(key.name, None) for key in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})

    @property
    def known(self) -> Examples:
        """The examples, as they were read."""
        assert isinstance(self.examples, Examples)
        return self.examples

    @property
    def columns(self) -> list[str]:
        """The names that the table has, and no others. Without any, the model chooses them."""
        known = self.known
        if self.fields:
            return list(dict.fromkeys([*self.fields, *known.columns * (not known.is_whole)]))
        return known.columns * known.is_whole
