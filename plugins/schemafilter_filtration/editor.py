"""Splits and merges types without losing an instance, and keeps the record of what it did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from schemafilter import (
    Change,
    Comparer,
    Context,
    Feature,
    Instance,
    Kind,
    SchemaType,
    Source,
    TypeClassifier,
)
from schemafilter_filtration.scope import Scope

BOILERPLATE = 0.98
"""A type whose text is on every page to this degree is a menu or a footer, and holds no data."""

MOST_EXAMPLES = 3
LONGEST_EXAMPLE = 50


class _Measured:
    """What one pass has found out about a source, which serves the next."""

    def __init__(self, source: Source, features: Sequence[Feature]) -> None:
        self.comparer = Comparer(features, source.pages)
        self.scope = Scope(source)
        self.classifiers: dict[tuple[Instance, ...], TypeClassifier] = {}
        self.sound: set[frozenset[Instance]] = set()


_MEASURED: WeakKeyDictionary[Source, _Measured] = WeakKeyDictionary()


class Editor:
    def __init__(self, context: Context) -> None:
        (self.source,) = context.sources
        self.changes: list[Change] = []
        self._induce = context.induce
        features = tuple(context.registry.features.values())
        if self.source not in _MEASURED or _MEASURED[self.source].comparer.features != features:
            _MEASURED[self.source] = _Measured(self.source, features)
        self._measured = _MEASURED[self.source]
        self.scope = self._measured.scope
        self._rebuilt: set[frozenset[object]] = set()
        self._page_numbers = {page: number for number, page in enumerate(self.source.pages)}
        taken = {inner.id for inner in self.source.root.walk()}
        self._fresh_ids = (f"t{number}" for number in count(1) if f"t{number}" not in taken)
        self._name(self.source.root)

    def run(self, filter_tree: Callable[[Editor, SchemaType], None]) -> list[Change]:
        """Filter the source's tree. A set at the root gets a tuple above it if it is split."""
        root = self.source.root
        if root.kind is not Kind.SET:
            filter_tree(self, root)
            return self.changes
        wholes = {instance.page: Instance(instance.page, origin={}) for instance in root.instances}
        for page, whole in wholes.items():
            whole.nodes = (page.body,) if page else ()
        for instance in root.instances:
            instance.parent = wholes[instance.page]
        top = SchemaType(Kind.TUPLE, list(wholes.values()), [root])
        filter_tree(self, top)
        if len(top.children) > 1:
            self.source.root = self._name(top)
        else:
            for instance in root.instances:
                instance.parent = None
        return self.changes

    def classifier(self, instances: Sequence[Instance]) -> TypeClassifier:
        key = tuple(instances)
        if key not in self._measured.classifiers:
            self._measured.classifiers[key] = TypeClassifier(self._measured.comparer, instances)
        return self._measured.classifiers[key]

    def clusters(self, instances: Sequence[Instance]) -> list[list[Instance]]:
        key = frozenset(instances)
        if key in self._measured.sound:
            return [list(instances)]
        groups = self.classifier(instances).clusters()
        self._measured.sound.update(map(frozenset, groups))
        return groups

    def children_of(self, parent: SchemaType) -> list[SchemaType]:
        """The children that are worth looking into."""
        return [child for child in parent.children if child.children and child in self.scope]

    def is_boilerplate(self, schema_type: SchemaType) -> bool:
        """Whether an induced type says the same everywhere."""
        if not schema_type.induced:
            return False
        if schema_type.kind is not Kind.SET and schema_type.is_constant:
            return True
        pages = self.source.pages
        return len(pages) > 1 and self.classifier(schema_type.instances).constancy >= BOILERPLATE

    def position(self, instance: Instance) -> tuple[int, int]:
        page = instance.page
        if page is None or not instance.nodes:
            return -1, -1
        return self._page_numbers.get(page, -1), page.order.get(instance.nodes[0], -1)

    def split(self, mixed: SchemaType, groups: list[list[Instance]]) -> list[SchemaType]:
        """Return a type for each group. The first is ``mixed`` itself, which keeps its id."""
        children = mixed.children
        parts = [mixed, *(SchemaType(Kind.SET, induced=mixed.induced) for _ in groups[1:])]
        for part, group in zip(parts, groups, strict=True):
            part.instances = group
            part.kind = Kind.SET if repeats(group) else Kind.TUPLE
            part.children = _share_of(children, set(group), keep_ids=part is mixed)
        for part in parts:
            self._name(part)
        return parts

    def merge(self, types: Sequence[SchemaType], reason: str) -> SchemaType:
        """Make the first type a set of all their instances. The caller takes the others away."""
        kept, *others = types
        first = self.classifier(kept.instances)
        scores = [first.similarity(self.classifier(other.instances)) for other in others]
        similarity = [round(score, 3) for score in scores]
        self.record("merge", types, [kept], reason, groups=describe(types), similarity=similarity)
        kept.induced = all(member.induced for member in types)
        is_redone = all(map(is_derived, types))
        if not is_redone:
            for other in others:
                self._merge_children(kept, other)
        else:
            kept.children = [
                child for member in types for child in member.children
            ]  # To be rebuilt.
        self._pool(kept, others)
        if is_redone and all(member.kind is Kind.BASIC for member in types):
            kept.children = [self._name(_values_of(kept))]
        kept.kind = Kind.SET
        return kept

    def _pool(self, kept: SchemaType, others: Sequence[SchemaType]) -> None:
        instances = [instance for member in (kept, *others) for instance in member.instances]
        kept.instances = sorted(instances, key=self.position)
        kept.name = next((member.name for member in (kept, *others) if member.name), None)

    def _merge_children(self, kept: SchemaType, other: SchemaType) -> None:
        """Merge each child of ``other`` with its peer, in order, or else take it over."""
        start = 0
        for child in other.children:
            scores = [self._likeness(peer, child) for peer in kept.children[start:]]
            if max(scores, default=0) > 0.5:
                start += scores.index(max(scores))
                peer = kept.children[start]
                self._merge_children(peer, child)
                self._pool(peer, [child])
                peer.kind = Kind.SET if child.kind is Kind.SET else peer.kind
            else:
                kept.children.insert(start, child)
            start += 1

    def _likeness(self, a: SchemaType, b: SchemaType) -> float:
        """The probability that two parts of merged types are the same part."""
        if (a.kind is Kind.BASIC) != (b.kind is Kind.BASIC) or not (a.instances and b.instances):
            return 0.0
        if a.name and b.name:
            return float(a.name == b.name)
        ours, theirs = self.classifier(a.instances), self.classifier(b.instances)
        if a.instances[0].attribute != b.instances[0].attribute or ours.label != theirs.label:
            return 0.0
        return ours.similarity(theirs)

    def rebuild(self, merged: SchemaType) -> bool:
        """Work out an induced type's children afresh, and say whether that was done.

        No nodes are induced twice, so that no extractor can send the passes round in circles.
        """
        places = frozenset(instance.nodes for instance in merged.instances)
        is_plain = any(instance.attribute or not instance.nodes for instance in merged.instances)
        if not (is_derived(merged) and merged.children) or is_plain or places in self._rebuilt:
            return False
        self._rebuilt.add(places)
        gone = {inner.id for child in merged.children for inner in child.walk()}
        self.changes[:] = [change for change in self.changes if gone.isdisjoint(change.into)]
        self._induce(merged)
        self._name(merged)
        return True

    def record(
        self,
        action: str,
        before: Iterable[SchemaType],
        after: Sequence[SchemaType],
        reason: str,
        **evidence: Any,
    ) -> None:
        ids = tuple(member.id for member in before), tuple(member.id for member in after)
        self.changes.append(Change(action, *ids, reason, evidence))

    def _name(self, top: SchemaType) -> SchemaType:
        for inner in top.walk():
            inner.id = inner.id or next(self._fresh_ids)
        return top


def is_derived(schema_type: SchemaType) -> bool:
    """Whether a type may be worked out afresh. What a tree file lists must be kept as it is."""
    return schema_type.induced and all(
        instance.origin is None for instance in schema_type.instances
    )


def repeats(instances: Sequence[Instance]) -> bool:
    """Whether some instance of the enclosing type holds several of them."""
    return max(Counter(instance.parent for instance in instances).values(), default=0) > 1


def describe(types: Sequence[SchemaType]) -> list[dict[str, Any]]:
    return [
        {
            "type": member.id,
            "instances": len(member.instances),
            "examples": examples(member.instances),
        }
        for member in types
    ]


def examples(instances: Sequence[Instance]) -> list[str]:
    texts = list(dict.fromkeys(instance.text for instance in instances[: 4 * MOST_EXAMPLES]))[
        :MOST_EXAMPLES
    ]
    return [t if len(t) <= LONGEST_EXAMPLE else t[: LONGEST_EXAMPLE - 1] + "…" for t in texts]


def _values_of(schema_type: SchemaType) -> SchemaType:
    """The child of a set that was made of basic types."""
    values = [
        Instance(each.page, each.nodes, each, attribute=each.attribute, text=each.text)
        for each in schema_type.instances
    ]
    return SchemaType(Kind.BASIC, values, induced=True)


def _share_of(
    types: list[SchemaType], parents: set[Instance], *, keep_ids: bool
) -> list[SchemaType]:
    """Copies of the types, with only the instances that lie in ``parents``."""
    shares = []
    for member in types:
        instances = [instance for instance in member.instances if instance.parent in parents]
        if instances or (keep_ids and not member.instances):
            children = _share_of(member.children, set(instances), keep_ids=keep_ids)
            own_id = member.id if keep_ids else ""
            shares.append(
                SchemaType(member.kind, instances, children, own_id, member.name, member.induced)
            )
    return shares
