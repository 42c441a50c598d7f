"""Lifts the pages that are learned from, and works out which lifts the wrapper needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from schemafilter.lifts.articles import BODY_CLASS, find_article
from schemafilter.lifts.catalogue import GENERAL, SIGNS, body_of, is_lift, run_lift, working_copy
from schemafilter.lifts.threads import find_thread
from schemafilter.pages.embedded.elements import lift_embedded
from schemafilter.pages.nodes import Node
from schemafilter.pages.page import Page
from schemafilter.schema.types import Instance, Kind, SchemaType
from schemafilter.wrapper.wrapper import Wrapper

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

THREAD_LEAN = 14.0
"""Enough to outweigh the heading that each thread has of its own, as a detail page does."""


class Lifting:
    """Working copies of some pages, and where each lift has changed them."""

    def __init__(self, saved: Sequence[Page]) -> None:
        self.saved = saved
        self.pages = [working_copy(page) for page in saved]
        self.changed: dict[str, list[Element]] = {}

    def lift_all(self, records: str) -> None:
        """Run all that must run before the pages' tree is induced.

        ``records`` is what the user expects: "list", "page" or "auto".
        """
        for lift in GENERAL:
            self.run(lift)
        for page in self.pages:
            list(lift_embedded(body_of(page)))
        if thread := find_thread([body_of(page) for page in self.pages]):
            self.run("threads", *thread)
        if records != "list" and (
            article := find_article(self.pages, may_be_lists=records == "auto")
        ):
            self.run("article", *article)
            self.pages = [replace(page) for page in self.pages]  # Forget the nodes read so far.

    def run(self, *words: str) -> None:
        """Run a lift, given by its name and arguments."""
        lift = " ".join(words)
        if is_lift(lift) and (found := [e for page in self.pages for e in run_lift(page, lift)]):
            self.changed[lift] = found

    @property
    def has_article(self) -> bool:
        return any(lift.startswith("article ") for lift in self.changed)

    @property
    def lean(self) -> float:
        """Log-odds for a list of records. Pages that are mostly a thread are about its posts."""
        lifted = (found for lift, found in self.changed.items() if lift.startswith("threads "))
        in_posts = sum(len(Node(post).text) for posts in lifted for post in posts)
        is_a_thread = in_posts and 2 * in_posts > sum(len(page.body.text) for page in self.pages)
        return THREAD_LEAN if is_a_thread else 0.0

    def equip(self, wrapper: Wrapper, records: SchemaType) -> Wrapper:
        """Return the wrapper with the lifts that made a difference to its fields.

        Most need none, and a page that is not lifted can be read without being parsed.
        """
        fields = [one for one in records.walk() if one.kind is Kind.BASIC and one.name]
        near = _elements_near(records.instances if wrapper.data.records == "list" else (), fields)
        data = wrapper.data
        data.lifts = [lift for lift, found in self.changed.items() if not near.isdisjoint(found)]
        if len(data.lifts) < len(self.changed) and any(
            Wrapper(data).read(saved).records != wrapper.read(page).records
            for saved, page in zip(self.saved, self.pages, strict=True)
        ):
            data.lifts = list(self.changed)
        if any(
            text[-1:].isdigit() or text[:1].isdigit() for f in data.fields for text in f.samples
        ):
            data.lifts_if_met = [lift for lift in SIGNS if lift not in data.lifts]
        return Wrapper(data)


def name_body(root: SchemaType) -> None:
    """Name the type that holds an article's text."""
    for one in root.walk():
        if one.kind is Kind.BASIC and BODY_CLASS in one.instances[0].nodes[0].classes:
            one.name = "body"


def _elements_near(records: Iterable[Instance], fields: Iterable[SchemaType]) -> set[Element]:
    """The elements inside and around the records and their values."""
    near: set[Element] = set()
    around: set[Element] = set()
    for instance in (*records, *(one for field in fields for one in field.instances)):
        for node in instance.nodes:
            if node.element not in near:
                near.update([node.element] if node.is_text else node.element.iter())
            for above in node.ancestors():
                if above.element in around:
                    break
                around.add(above.element)
    return near | around
