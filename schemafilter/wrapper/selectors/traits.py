"""What a selector can ask of a sibling.

| Trait | The sibling |
| --- | --- |
| ``.price``, ``#main`` | has this role or id |
| ``classless`` | has no class |
| ``label:ISBN`` | opens with this label, in the singular or the plural |
| ``after:ISBN`` | comes right after this label |
| ``under:ISBN`` | has this as the last label or heading before it |
| ``follows:h2``, ``follows:.price`` | comes right after a sibling with this tag or role |
| ``holds:img``, ``holds:.stars`` | has this tag or role in the levels just below it |
| ``form:number`` | has a text of this form |
"""

from __future__ import annotations

from collections.abc import Container, Sequence

from schemafilter.align.evidence import form_of, label_of, spellings_of
from schemafilter.align.siblings import Sibling, markup_name, reads_on, siblings_in
from schemafilter.pages.nodes import HEADINGS, TEXT, Node

CLASSLESS = "classless"
BY_LABEL = ("label", "after", "under")
KINDS = ("#", *BY_LABEL, "follows", "holds", "form")
"""The kinds of trait that cost time. The others are always worked out."""

_NAMING_TAGS = ("dt", "th", *HEADINGS)


def kind_of(trait: str) -> str:
    return trait[0] if trait[:1] in (".", "#") else trait.partition(":")[0]


def cut_up(nodes: Sequence[Node], folds: Sequence[str], stops: Sequence[str]) -> list[Sibling]:
    """Return the elements and runs of text. Inline markup joins a run unless it is a stop.

    Without any ``stops``, only the markup in ``folds`` does.
    """

    def flows(at: int) -> bool:
        if markup_name(nodes[at]) in folds:
            return True
        return bool(stops) and not is_stop(nodes[at], stops) and reads_on(nodes, at)

    return siblings_in(nodes, flows if folds or stops else None)


def is_stop(node: Node, stops: Container[str]) -> bool:
    names = [f"{node.tag}.{role}" for role in node.roles] or [node.tag]
    return not node.is_inline or any(name in stops for name in names)


def traits_of(siblings: Sequence[Sibling], kinds: Container[str]) -> list[set[str]]:
    """Return each sibling's traits of some kinds. Those with a label are given it."""
    found = [_own_traits(sibling, kinds) for sibling in siblings]
    if "follows" in kinds:
        for before, traits in zip(siblings, found[1:], strict=False):
            roles = () if before.tag == TEXT else before.roles
            traits.update([f"follows:{before.tag}"], (f"follows:.{role}" for role in roles))
    if any(kind in kinds for kind in BY_LABEL):
        after = under = ""
        for sibling, traits in zip(siblings, found, strict=True):
            label = sibling.label = label_of(sibling.nodes)
            is_lone = label is not None and label.is_alone
            if label and is_lone and (label.has_colon or sibling.tag in _NAMING_TAGS):
                after, under = "", label.text
            else:
                traits.update(_spelt("under", under), _spelt("after", after))
            traits.update(_spelt("label", label.text if label else ""))
            after = label.text if label and is_lone else ""
    return found


def _own_traits(sibling: Sibling, kinds: Container[str]) -> set[str]:
    traits = {f"form:{form_of(sibling.text)}"} if "form" in kinds else set()
    if sibling.tag != TEXT:
        node = sibling.nodes[0]
        traits.update([f".{role}" for role in node.roles] if node.classes else [CLASSLESS])
        if "#" in kinds and (name := node.get("id")):
            traits.add(f"#{name}")
        if "holds" in kinds:
            traits.update(f"holds:{name}" for name in sibling.inside)
    return traits


def _spelt(kind: str, label: str) -> list[str]:
    return [f"{kind}:{name}" for name in (label, *spellings_of(label))] if label else []
