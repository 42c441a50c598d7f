"""Which types of a whole page's tree are worth filtering. Most are menus and trifles."""

from __future__ import annotations

from itertools import accumulate

from schemafilter import Instance, SchemaType, Source

LEAST_SHARE = 0.04
"""A type with less of its pages' text than this does not hold their records."""

MARGINS = frozenset({"nav", "footer"})
"""HTML sets these elements apart from a page's content."""


class Scope:
    def __init__(self, source: Source) -> None:
        self._text_before = {
            page: [0, *accumulate(len(node.raw.strip()) for node in page.order)]
            for page in source.pages
        }
        self._least = LEAST_SHARE * sum(map(self._length, source.root.instances))

    def __contains__(self, schema_type: SchemaType) -> bool:
        """A type that somebody picked is there for a reason, so only induced ones are left out."""
        if not schema_type.induced:
            return True
        tags = (node.tag for instance in schema_type.instances for node in instance.nodes)
        lengths = accumulate(map(self._length, schema_type.instances))
        return not MARGINS.issuperset(tags) and any(length >= self._least for length in lengths)

    def _length(self, instance: Instance) -> int:
        page = instance.page
        if page is None or page not in self._text_before or not instance.nodes:
            return 0
        first, last = instance.nodes[0], instance.nodes[-1]
        while last.children:
            last = last.children[-1]
        before = self._text_before[page]
        return before[page.order.get(last, -1) + 1] - before[page.order.get(first, 0)]
