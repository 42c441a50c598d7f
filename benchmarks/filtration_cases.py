"""Pairs of groups of instances that are known to be of one type or of two.

They come from real faults (the sets of same-tag siblings in wild_trees, and the default extractor's
own trees of the wild lists), from the planted faults of clean, and from the true columns of lists
and recipes, which teach how much plain values differ.
"""

import json
import random
import re
from collections import Counter, defaultdict
from itertools import combinations, pairwise

from cssselect import SelectorError
from lxml.cssselect import CSSSelector
from lxml.etree import XPathError

from schemafilter import Comparer, Instance, Kind, PageSource, SchemaType, Source
from schemafilter.classify.clusters import trials, variants
from schemafilter.classify.samples import Sample, compare, dice_distance
from schemafilter.classify.types import FAR, MOST_STUDIED
from schemafilter.classify.values import spaced_sample
from schemafilter.pages.load import load_page
from schemafilter.plugin.running import inducer
from schemafilter.schema.treefile import read_tree
from schemafilter.schema.types import assign_ids

RECORD, OTHER = "record", "other"
"""Records are of one type. Other instances are of another, but not always of the same one."""


class Site:
    """Collects the rows of one case: (where it is from, is one type, the model's inputs)."""

    def __init__(self, name, features, pages):
        self.comparer = Comparer(features, pages)
        self.random = random.Random(name)
        self.kinds = {}
        self.rows = []

    def know(self, instances, kind):
        self.kinds.update((self.comparer.semantic_tree(instance), kind) for instance in instances)

    def kind_of(self, trees):
        kind, count = Counter(map(self.kinds.get, trees)).most_common(1)[0]
        return kind if count >= 0.7 * len(trees) else None

    def add(self, source, comparison):
        kinds = self.kind_of(comparison.main.members), self.kind_of(comparison.other.members)
        if None not in kinds and kinds != (OTHER, OTHER):
            row = comparison.setting | comparison.differences
            self.rows.append((source, kinds[0] == kinds[1], row))

    def split(self, source, instances, most=12):
        """The comparisons that clustering these instances would make."""
        found = variants(self.comparer, instances)
        by_kind = defaultdict(list)
        for variant, trial in trials(self.comparer, found) if len(found) > 1 else ():
            by_kind[self.kind_of(variant)].append(trial)
        for group in by_kind.values():
            for trial in self.some(group, most):
                self.add(source, trial)

    def merge(self, source, a, b, *, is_placed=True):
        ours, theirs = (
            Sample(
                self.comparer,
                list(map(self.comparer.semantic_tree, spaced_sample(group, MOST_STUDIED))),
                len(group),
            )
            for group in (a, b)
        )
        if dice_distance(ours.typical.markup, theirs.typical.markup) <= FAR:
            self.add(source, compare(ours, theirs, is_placed=is_placed))

    def some(self, items, most):
        return self.random.sample(items, min(most, len(items)))

    def run(self, items, most):
        """Up to ``most`` neighbours."""
        size = self.random.randint(1, min(most, len(items)))
        start = self.random.randrange(len(items) - size + 1)
        return items[start : start + size]

    def tree(self, source, groups):
        """The splits and merges that a tree of these types calls for, and those it does not."""
        trees = self.comparer.semantic_tree
        mixed = [g for g in groups if any(self.kinds.get(trees(i)) == RECORD for i in g)]
        parts = {RECORD: [], OTHER: [], None: []}
        for group in groups:
            for kind, found in parts.items():
                if part := [i for i in group if self.kinds.get(trees(i)) == kind]:
                    found.append(part)
        for group in self.some(mixed, 6):
            self.split(source, group)
        records = [instance for part in parts[RECORD] for instance in part]
        if not records:
            return
        if len(mixed) > 1:
            self.split(source, records)
        for a, b in self.some(list(pairwise(parts[RECORD])), 4):
            self.merge(source, a, b)
        for part in self.some(parts[RECORD], 4) if len(mixed) > 1 else ():
            self.merge(source, [i for i in records if i not in part], part)
        tags = {instance.nodes[0].tag for instance in records}
        rivals = [part for part in parts[OTHER] if part[0].nodes[0].tag in tags]
        for part in self.some(rivals, 10):
            self.merge(source, self.random.choice([records, *parts[RECORD][:1]]), part)
        self.short_lists(source, records, [i for g in mixed for i in g if i not in records])

    def short_lists(self, source, records, intruders):
        """Short lists are hard, and rarer among the cases than among all the sets of a page."""
        for _ in range(2):
            few = self.run(records, 5)
            self.split(source, few + self.some(intruders, 1), most=2)
            if len(few) > 1:
                self.merge(source, few[:-1], few[-1:])
            for intruder in self.some(intruders, 1):
                self.merge(source, few, [intruder])

    def columns(self, source, columns):
        """Values of one column against each other, and against those of another."""
        columns = [column for column in columns if len(column) >= 4]
        for number, column in enumerate(columns):
            self.know(column, f"column {number}")
        for column in self.some(columns, 3):
            half = len(column) // 2
            size = self.random.choice([1, 3, 20])
            self.merge(
                source,
                self.run(column[:half], size),
                self.run(column[half:], size),
                is_placed=False,
            )
        for a, b in self.some(list(combinations(columns, 2)), 5):
            size = self.random.choice([1, 3, 20])
            self.merge(source, self.run(a, size), self.run(b, size), is_placed=False)

    def fields(self, source, columns):
        """The sibling elements that hold two columns are two types, or a field would be lost."""
        holders = {}
        for a, b in combinations(columns, 2):
            theirs = {instance.parent: instance for instance in b}
            forks = [fork(i, theirs[i.parent]) for i in a if i.parent in theirs]
            if forks := [pair for pair in forks if pair and pair[0].tag == pair[1].tag]:
                holders[forks[0]] = [
                    [Instance(a[0].page, [n]) for n in side] for side in zip(*forks, strict=True)
                ]
        for ours, theirs in self.some(list(holders.values()), 6):
            self.know(ours, "a field")
            self.know(theirs, "another field")
            self.merge(source, ours, theirs)

    def pagers(self, page):
        """As in the paper's Figure 6, page numbers are one type and the controls another."""
        for parent in page.order:
            items = [node for node in parent.children if node.tag in ("a", "li") and node.text]
            numbers = [node for node in items if node.text.isdecimal() and len(node.text) < 4]
            steps = [int(b.text) - int(a.text) for a, b in pairwise(numbers)]
            words = [node for node in items if not any(map(str.isdigit, node.text))]
            if steps.count(1) >= 2 and words:
                numbered, controls = (
                    [Instance(page, [n]) for n in some] for some in (numbers, words)
                )
                self.know(numbered, "page number")
                self.know(controls, "control")
                self.split("pagers", numbered + controls)
                self.split("pagers", self.run(numbered, 2) + self.run(controls, 2))
                for group in (numbered, controls):
                    if len(group) > 1:
                        self.merge("pagers", group[: len(group) // 2], group[len(group) // 2 :])
                self.merge("pagers", numbered, self.run(controls, 2))
                return


def fork(a, b):
    """The two siblings in which two instances lie, if neither is inside the other."""
    ours, theirs = ([*reversed(list(i.nodes[0].ancestors())), i.nodes[0]] for i in (a, b))
    return next(((x, y) for x, y in zip(ours, theirs, strict=False) if x is not y), None)


def given_tree(folder, registry):
    """A case of wild_trees."""
    source = read_tree(folder / "tree.json")
    records = set(json.loads((folder / "truth.json").read_bytes())["records"])
    site = Site(folder.name, registry.features.values(), source.pages)
    groups = [child.instances for child in source.root.children]
    for instance in (instance for group in groups for instance in group):
        site.know([instance], RECORD if instance.origin["xpath"] in records else OTHER)
    site.tree("wild_trees", groups)
    return site.rows


def planted_trees(folder, registry):
    """A case of clean."""
    rows = []
    for fault, (main, *rest) in json.loads((folder / "truth.json").read_bytes()).items():
        if fault in ("incorrect", "pager", "incomplete"):
            source = read_tree(folder / f"{fault}.json")
            site = Site(folder.name, registry.features.values(), source.pages)
            groups = [child.instances for child in source.root.children]
            for instance in (instance for group in groups for instance in group):
                address = [instance.origin["page"], instance.origin["xpath"]]
                site.know([instance], RECORD if address in main else OTHER)
            site.tree("clean", groups)
            if fault == "incomplete":  # The other set of a sound tree, which is mostly a menu.
                menu = [
                    i for g in groups for i in g if [i.origin["page"], i.origin["xpath"]] in rest[0]
                ]
                site.know(menu, "menu")
                site.split("menus", menu)
                site.short_lists("menus", menu, [])
            rows += site.rows
    return rows


def induced_tree(folder, registry):
    """The default extractor's tree of a list page of wild, and the nodes of the true records."""
    truth = json.loads((folder / "truth.json").read_bytes())
    if truth["shape"] != "list":
        return None
    page = load_page(PageSource(folder.name, folder / "1.html"))
    records = map(page.node_of, select(truth["label"].split(" | ")[2], page.root))
    records = [node for node in records if node in page.order]
    if len(records) != len(truth["rows"]):  # Records that span several elements, for instance.
        return None
    root = SchemaType(Kind.TUPLE, [Instance(page, [page.body])])
    inducer(registry)(root)
    assign_ids(root)
    return Source(folder.name, root, [page]), records


def wild_case(folder, registry):
    """The extractor's own tree of a list page, the records' siblings, and the columns."""
    truth = json.loads((folder / "truth.json").read_bytes())
    if truth["shape"] == "page":
        return wild_page(folder, truth, registry) if "label" in truth else []
    if not (found := induced_tree(folder, registry)):
        return []
    source, records = found
    (page,), root = source.pages, source.root
    site = Site(folder.name, registry.features.values(), [page])
    columns = truth["label"].split(" | ")[3:]
    site.tree("induced", induced_groups(site, root, records))

    rows = [
        [n for n in parent.children if n.text and not n.is_text]
        for parent in dict.fromkeys(r.parent for r in records)
    ]
    siblings = [[Instance(page, [node]) for node in row] for row in rows]
    site.kinds.clear()
    holders = {above for record in records for above in record.ancestors()}
    for instance in (instance for row in siblings for instance in row):
        if instance.nodes[0] not in holders:
            site.know([instance], RECORD if instance.nodes[0] in records else OTHER)
    site.tree("siblings", siblings)
    site.kinds.clear()
    instances = [Instance(page, [record]) for record in records]
    values = [column_of(page, instances, column) for column in columns]
    site.columns("columns", values)
    site.fields("fields", values)
    cells = zip(*truth["rows"][:30], strict=True)
    site.columns(
        "texts",
        [[Instance(text=c) for c in column if c and isinstance(c, str)] for column in cells],
    )
    site.pagers(page)
    return site.rows


def wild_page(folder, truth, registry):
    page = load_page(PageSource(folder.name, folder / "1.html"))
    site = Site(folder.name, registry.features.values(), [page])
    columns = [part for part in truth["label"].split(" | ")[2:] if "=" in part]
    whole = [Instance(page, [page.body])]
    site.fields("sections", [column_of(page, whole, column) for column in columns])
    return site.rows


def induced_groups(site, root, records):
    """The instances of the types that are records or lie outside them, with their kinds known."""
    holds = Counter(node for record in records for node in (record, *record.ancestors()))
    inside = {node for record in records for node in record.walk()}.difference(records)
    groups, wrapped = [], []
    stack = [root]
    while stack:
        schema_type = stack.pop()
        instances = [i for i in schema_type.instances if i.nodes and not i.attribute and i.text]
        held = [sum(holds[node] for node in instance.nodes) for instance in instances]
        is_list = (
            held.count(1) > 0
            and max(held) == 1
            and (schema_type.kind is Kind.SET or any(i.nodes[0] in records for i in instances))
        )
        if not instances or any(instance.nodes[0] in inside for instance in instances):
            continue
        if is_list or not any(held):
            site.know([i for i, n in zip(instances, held, strict=True) if not n], OTHER)
            found = [i for i, n in zip(instances, held, strict=True) if n]
            wrapped += found
            if is_list or schema_type.kind in (Kind.SET, Kind.TUPLE):
                groups.append(instances)
        if not is_list:
            stack += reversed(schema_type.children)

    # A record and a box around another record are no instances of one type.
    def level(instance):
        return len(instance.nodes) > 1, any(node in records for node in instance.nodes)

    for usual, _ in Counter(map(level, wrapped)).most_common(1):
        site.know([instance for instance in wrapped if level(instance) == usual], RECORD)
    return groups


def column_of(page, records, column):
    selector = column.partition("=")[2].partition(" ~ ")[0]
    if selector == "-" or re.search(r"@[\w-]+$", selector):
        return []
    return [
        record.child(node)
        for record in records[:30]
        for node in map(page.node_of, select(selector, record.nodes[0].element)[:1])
        if node.text and node in page.order
    ]


def select(selector, element):
    """The elements that a label's XPath or CSS selector finds. Its other notations find none."""
    try:
        is_xpath = selector.startswith(("/", "./", "("))
        found = element.xpath(selector) if is_xpath else CSSSelector(selector)(element)
    except (SelectorError, XPathError):
        return []
    return [item for item in found if hasattr(item, "tag")] if isinstance(found, list) else []


def recipe(folder, registry):
    """Ingredients and steps teach how much the items of one plain list may differ."""
    truth = json.loads((folder / "truth.json").read_bytes())
    rows = []
    for name, fields in truth.items():
        page = load_page(PageSource(name, folder / name))
        site = Site(folder.name, registry.features.values(), [page])
        items = [
            node for node in page.order if node.tag in ("li", "p") and node.parent.text != node.text
        ]
        lists = [
            [Instance(page, [node]) for node in items if node.text in fields.get(field, ())]
            for field in ("ingredients", "steps")
        ]
        for number, group in enumerate(lists):
            site.know(group, f"list {number}")
        for group in filter(None, lists):
            site.split("recipes", group)
            site.short_lists("recipes", group, [])
        if all(lists):
            site.merge("recipes", *lists)
            site.fields("sections", [group[:1] for group in lists])
        rows += site.rows
    return rows


READERS = {"wild_trees": given_tree, "clean": planted_trees, "wild": wild_case, "recipes": recipe}
