"""Lifts the pages that are learned from, and works out which lifts the wrapper needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from schemafilter.doubts import doubt
from schemafilter.pages.embedded.elements import add_data
from schemafilter.pages.nodes import BODY, DOUBT, FACT, LIFTED, Node
from schemafilter.pages.page import Page
from schemafilter.plugin.lifting import SIGNS, body_of, run_lift, working_copy
from schemafilter.plugin.registry import Registry
from schemafilter.schema.types import Kind, SchemaType
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class Lifting:
    """Working copies of some pages, and where each lift has changed them."""

    def __init__(self, saved: Sequence[Page], registry: Registry) -> None:
        self.saved = saved
        self.registry = registry
        self.pages = [working_copy(page) for page in saved]
        self.changed: dict[str, list[Element]] = {}

    def lift_all(self) -> None:
        """Run all that must run before the pages' nodes are read."""
        self._run("any", [body_of(page) for page in self.pages])
        for page in self.pages:
            add_data(page.root)

    def bodies(self) -> list[Node]:
        """Take each page as one record, and return the nodes with its prose in `BODY`."""
        changed = self._run("page", [body_of(page) for page in self.pages])
        pages = {page.root: page for page in self.pages}
        return [
            pages[element.getroottree().getroot()].node_of(element)
            for element in changed
            if element.get(BODY)
        ]

    def places(self, heads: Sequence[Node]) -> list[str]:
        """Take these as the first nodes of a list's records, and return their new attributes.

        Each is a column, such as a heading or a place in a thread, named by what follows `LIFTED`.
        """
        elements = [head.element for head in heads if not head.is_text]
        if not elements or heads[0].get(FACT):
            return []
        self._run("list", elements)
        roots = [element.getroottree().getroot() for element in elements]
        names = (str(name) for element in elements for name in element.attrib)
        columns: dict[tuple[str | None, ...], str] = {}
        for name in dict.fromkeys(
            name for name in names if name.startswith(LIFTED) and name != DOUBT
        ):
            column = tuple(element.get(name) for element in elements)
            if len(set(zip(roots, column, strict=True))) > len(set(roots)):
                columns.setdefault(column, name)
        return list(columns.values())

    def add_places(self, records: SchemaType) -> None:
        """Give a list's records a field for each of their `places`."""
        heads = {record: record.nodes[0] for record in records.instances if record.nodes}
        for name in self.places(list(heads.values())):
            values = [
                rec.child(head, attribute=name) for rec, head in heads.items() if head.get(name)
            ]
            records.children.append(SchemaType(Kind.BASIC, values, name=name.removeprefix(LIFTED)))

    def equip(self, wrapper: Wrapper, records: SchemaType | Iterable[Node]) -> Wrapper:
        """Return the wrapper with the lifts that made a difference to its fields.

        ``records`` is their type with its named fields, or the nodes of the records and values.
        """
        data = wrapper.data
        if isinstance(records, SchemaType):
            types = [field for field in records.walk() if field.kind is Kind.BASIC and field.name]
            types += [records] * (data.records == "list")
            records = [node for kept in types for value in kept.instances for node in value.nodes]
        near = _elements_near(records)
        self._tell_doubts(near)
        data.lifts = [lift for lift, found in self.changed.items() if not near.isdisjoint(found)]
        fewer = Wrapper(data, registry=self.registry)
        if len(data.lifts) < len(self.changed) and any(
            fewer.read(saved).records != wrapper.read(page).records
            for saved, page in zip(self.saved, self.pages, strict=True)
        ):
            data.lifts = list(self.changed)
        samples = (text for field in data.fields for text in field.samples)
        if any(text[-1:].isdigit() or text[:1].isdigit() for text in samples):
            data.lifts_if_met = [
                name if SIGNS.get(name) == lift.signs else " ".join((name, *lift.signs))
                for name, lift in self.registry.lifts.items()
                if lift.signs and name not in data.lifts
            ]
        return Wrapper(data, registry=self.registry)

    def _tell_doubts(self, near: set[Element]) -> None:
        """Tell each page's first doubt that a lift has noted on the records."""
        for page in self.pages:
            noted = [e for e in page.root.iterfind(f".//*[@{DOUBT}]") if e in near]
            if noted:
                more = f", and {len(noted) - 1} more like it" * (len(noted) > 1)
                doubt(f"{noted[0].get(DOUBT)}{more} ({page.name})", page=page.name)

    def _run(self, scope: str, elements: Sequence[Element]) -> list[Element]:
        """Run the lifts of one scope, with the arguments that they find in the elements."""
        changed = []
        for name, lift in self.registry.lifts.items():
            if lift.scope != scope or (words := lift.find(elements) if lift.find else ()) is None:
                continue
            call = " ".join((name, *words))
            found = [e for page in self.pages for e in run_lift(body_of(page), call, self.registry)]
            if found:
                self.changed[call] = found
                changed += found
        return changed


def _elements_near(nodes: Iterable[Node]) -> set[Element]:
    """The elements inside and around the nodes."""
    near: set[Element] = set()
    around: set[Element] = set()
    for node in nodes:
        if node.element not in near:
            near.update([node.element] if node.is_text else node.element.iter())
        for above in node.ancestors():
            if above.element in around:
                break
            around.add(above.element)
    return near | around
