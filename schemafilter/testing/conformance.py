"""What every plugin must do. A check raises AssertionError, naming the part and the input."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import Any

from lxml import etree

from schemafilter.errors import SchemafilterError
from schemafilter.learning.leaves.basic import basic_leaves
from schemafilter.learning.records.regions import find_regions
from schemafilter.pages.page import Box
from schemafilter.plugin.blame import Blame
from schemafilter.plugin.discovery import name_plugin
from schemafilter.plugin.guards import declaration_faults, guarded
from schemafilter.plugin.parts import Extractor, Feature, Pass
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.plugin.tree_faults import name_of, place_faults
from schemafilter.schema.source import Source
from schemafilter.schema.types import Instance, SchemaType
from schemafilter.testing import trials
from schemafilter.testing.builders import Pages, context, samples


def check_plugin(plugin: object, *, options: Mapping[str, Any] | None = None) -> None:
    """Check every extractor, feature and pass of a plugin: a module, a file, or its name."""
    with _trying("loading"):
        registry = load_plugins([plugin])
        name = name_plugin(plugin, registry.plugins)
        if options:
            registry = load_plugins([plugin], options={name: options})
    checks: dict[str, Callable[[Any], None]] = {
        "extractors": check_extractor,
        "features": check_feature,
        "passes": partial(check_pass, registry=registry),
    }
    for kind, check in checks.items():
        for part in getattr(registry, kind).values():
            if registry.owners[kind][part.name] == name:
                check(part)


def check_extractor(extractor: Extractor, pages: Pages = (), xpath: str | None = None) -> None:
    """Its trees are valid, in page order and repeatable, and it leaves the pages as they were.

    ``pages`` are tried too; ``xpath`` finds their records.
    """
    induce = _watched(extractor, "extractors").induce
    inputs: dict[str, tuple[Pages, str | None]] = {"no samples": ([], None)}
    for name, site in trials.SITES.items():
        inputs[f"{name}, as pages"] = site, None
        inputs[f"{name}, as records"] = site, ".//li"
    if pages:
        inputs["your pages"] = pages, xpath
    for name, given in inputs.items():
        with _trying(f"extractor {extractor.name!r} on {name}"):
            trees = []
            for _ in range(2):
                chosen = samples(*given)
                before = _markup(chosen)
                children = induce(chosen)
                _require(_markup(chosen) == before, "it changed a page")
                _check_order(children, chosen)
                trees.append([_fingerprint(child) for child in children])
            _require(trees[0] == trees[1], "two runs gave different trees")


def check_feature(feature: Feature) -> None:
    """It gives a finite number or None, and the same one twice, for anything of its sort."""
    measure = _watched(feature, "features").measure
    for name, subject in _subjects(feature.of):
        with _trying(f"feature {feature.name!r} on {name}"):
            _require(measure(subject) == measure(subject), "two calls gave different numbers")


def check_pass(
    a_pass: Pass,
    sources: Callable[[], Sequence[Source]] | None = None,
    *,
    registry: Registry | None = None,
) -> None:
    """It loses no instance, leaves valid trees, reports what it changes, and is repeatable.

    ``sources`` is tried too. It is a function, since each run needs fresh trees.
    """
    run = _watched(a_pass, "passes").run
    registry = registry or load_plugins()
    outcomes: dict[str, object] = {}
    for _ in range(2):
        inputs = trials.table_sources() if a_pass.scope == "all" else trials.page_sources(registry)
        for name, given in (inputs | ({"your sources": [*sources()]} if sources else {})).items():
            with _trying(f"pass {a_pass.name!r} on {name}"):
                before = [_fingerprint(source.root) for source in given]
                changes = run(context(*given, registry=registry))
                for source in given:
                    for fault in place_faults(source.root.walk()):
                        raise AssertionError(fault)
                    _check_order(source.root.children, source.root.instances)
                after = [_fingerprint(source.root) for source in given]
                _require(bool(changes) or after == before, "it changed a tree and reported nothing")
                evidence = json.dumps([dict(change.evidence) for change in changes])
                json.loads(
                    evidence, parse_constant=lambda word: _require(False, f"{word} in evidence")
                )
                outcome = after, changes
                _require(outcomes.setdefault(name, outcome) == outcome, "two runs differed")


def _watched(part: Any, kind: str) -> Any:
    for fault in declaration_faults(part):
        raise AssertionError(f"{part.name!r} {fault}")
    return guarded(part, Blame("under test", f"register_{kind}"))


@contextmanager
def _trying(what: str) -> Iterator[None]:
    try:
        yield
    except (AssertionError, SchemafilterError) as error:
        raise AssertionError(f"{what}: {error}") from error


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def _subjects(of: str) -> Iterator[tuple[str, object]]:
    if of in ("value", "name"):
        yield from trials.TEXTS.items()
    elif of in ("subtree", "record"):
        yield from _subtrees()
    else:
        for name, [tree] in trials.page_sources(load_plugins()).items():
            regions = find_regions(tree.root, tree.pages)
            leaves = [leaf for one in regions for leaf in basic_leaves(one.type, ())]
            yield from ((name, one) for one in (regions if of == "region" else leaves))


def _subtrees() -> Iterator[tuple[str, Instance]]:
    for name, text in trials.TEXTS.items():
        yield f"{name} without a page", Instance(text=text)
        yield name, samples(f"<p>{text}</p>", "p")[0]
    for name, site in trials.SITES.items():
        yield from ((name, sample) for sample in samples(site) + samples(site, ".//li"))
    shop = trials.SITES["a list of one"]
    yield "a text node", samples(shop, ".//a/text()")[0]
    yield "an address", samples(shop, ".//a/@href")[0]
    [undrawn] = samples(shop, ".//li")
    assert undrawn.page is not None
    undrawn.page.boxes.update(dict.fromkeys(undrawn.page.root.iter(), Box(0, 0, 0, 0)))
    yield "boxes without a size", undrawn


def _markup(instances: Sequence[Instance]) -> list[bytes]:
    pages = dict.fromkeys(instance.page for instance in instances)
    return [etree.tostring(page.root) for page in pages if page]


def _positions(instance: Instance) -> list[int]:
    return [instance.page.order[node] for node in instance.nodes] if instance.page else []


def _check_order(types: Sequence[SchemaType], parents: Sequence[Instance]) -> None:
    pages = list(dict.fromkeys(parent.page for parent in parents))
    for inner in (inner for top in types for inner in top.walk()):
        placed = [each for each in inner.instances if each.nodes and each.page in pages]
        starts = [(pages.index(each.page), _positions(each)[0]) for each in placed]
        _require(
            starts == sorted(starts), f"the instances of {name_of(inner)} are not in page order"
        )
        for left, right in (pair for each in placed for pair in pairwise(each.nodes)):
            siblings = left.parent.children if left.parent else []
            is_next = siblings.index(left) + 1 == siblings.index(right)
            _require(is_next, f"an instance of {name_of(inner)} skips a sibling")


def _fingerprint(schema_type: SchemaType) -> object:
    instances = [(each.text, each.attribute, _positions(each)) for each in schema_type.instances]
    return (
        schema_type.kind,
        schema_type.name,
        instances,
        [_fingerprint(child) for child in schema_type.children],
    )
