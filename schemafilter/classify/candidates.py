"""Lists the types of a tree in the form in which they are matched."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from schemafilter.classify.labels import heading_before
from schemafilter.classify.matching import Candidate, telling
from schemafilter.classify.values import ValueClassifier
from schemafilter.plugin.parts import Feature
from schemafilter.schema.outline import is_template
from schemafilter.schema.types import Kind, SchemaType

_FORMS = {"href": "link", "src": "image"}


def candidates_in_tree(one: SchemaType, features: Sequence[Feature]) -> list[Candidate]:
    """Parents first. A type that only wraps another is passed over, as is a page's template."""
    name = one.name or ""
    if one.kind is Kind.BASIC:
        if not any(one.values) or (one.induced and is_template(one)):
            return []
        words = one.name or heading_before(one.instances) or ""
        form = _FORMS.get(one.instances[0].attribute or "", "text")
        values = ValueClassifier.learn(one.values, features)
        sample = next(filter(None, one.values))
        return [Candidate(one.id, name, words, sample, form, values, texts=telling(one.values))]
    parts = [some for child in one.children if (some := candidates_in_tree(child, features))]
    below = [candidate for part in parts for candidate in part]
    if len(below) == 1 and one.children[0].id.startswith(f"{one.id}."):
        # The one value that was worked out from a type's instances is that type, to the reader.
        return [replace(below[0], title=one.id, name=name, words=one.name or below[0].words)]
    if len(parts) == 1 and (one.kind is not Kind.SET or len(below) == 1):
        return below
    if len(parts) == 1 and not any(child.kind is Kind.SET for child in one.children):
        below = below[1:]  # The set stands for the tuple that is its element.
    return with_group(one.id, below, name)


def with_group(title: str, below: list[Candidate], name: str = "") -> list[Candidate]:
    fields = tuple(one for one in below if one.values)
    return [Candidate(title, name, fields=fields), *below] if fields else []
