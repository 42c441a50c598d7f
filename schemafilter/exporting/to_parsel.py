"""A wrapper as a Python module that needs only parsel."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from lxml import etree

from schemafilter.exporting.modules import Module, function, laid_out, quoted, trims
from schemafilter.exporting.paths import SELF, Paths, inexpressible, union
from schemafilter.pages.base_url import own_address
from schemafilter.pages.embedded.facts import EmbeddedData
from schemafilter.pages.embedded.paths import texts_at, values_at
from schemafilter.pages.nodes import TEXT, Node
from schemafilter.pages.page import Page
from schemafilter.plugin.lifting import function_of, lifts_for, signs_of
from schemafilter.values.finding import find_all
from schemafilter.wrapper.apply.locating import marks_in
from schemafilter.wrapper.apply.selecting import fact_texts
from schemafilter.wrapper.model import Branch, Compiled, Field, Selector, WrapperFile
from schemafilter.wrapper.selectors.running import as_selected
from schemafilter.wrapper.selectors.spelling import CHILD, Path, Plain, literal
from schemafilter.wrapper.selectors.traits import CLASSLESS

if TYPE_CHECKING:
    from schemafilter.plugin.registry import Registry

TELLING = 0.85
"""The weightiest fields, up to this share of all weight, are enough to tell a record by."""


class _Dialect(Plain):
    """Parsel has ``has-class``. The module adds ``label``, ``is`` and a ``text`` element."""

    loose_text = Path("text", "text")

    def test(self, trait: str) -> Path:
        test = super().test(trait)
        return test._replace(css=None) if trait == CLASSLESS else test  # A class may be empty.

    def has_class(self, name: str) -> str:
        return f"has-class({literal(name)})"

    def has_trait(self, kind: str, value: str) -> Path:
        if kind == "label":
            return Path(f"label({literal(value)})", None)
        return Path(f"is('{'role' if kind == '.' else kind}', {literal(value)})", None)


class _Paths(Paths):
    """The module takes out each ``tbody``, and puts an element around a record's siblings."""

    _may_skip, _has_cells = True, False

    def to_rows(self, *, is_nested: bool) -> Path:
        return CHILD

    def to_top(self, top: Branch) -> list[Path]:
        if self.form.holder is None:
            return [Path("body", "body")]
        return self.below([SELF], None, top) if self.form.has_siblings else super().to_top(top)


def to_parsel(
    data: WrapperFile, form: Compiled, registry: Registry | None
) -> tuple[str, list[str]]:
    """Return the module's source, and what it does not express."""
    module = _Parsel(data, form, registry)
    return module.written(), module.limits


class _Parsel(Module):
    def __init__(self, data: WrapperFile, form: Compiled, registry: Registry | None) -> None:
        super().__init__(data, "parsel_helpers")
        self.form, self.registry, self.paths = form, registry, _Paths(form, _Dialect())
        self.readers: list[str] = []
        self.lost: dict[str, str] = {}
        selectors, has_facts = data.own_selectors(), data.has_facts()
        has_address = any(selector.address for selector in selectors)
        self.context = ["url"] + ["data"] * has_facts + ["address"] * has_address
        self.needs_box = any(selector.xpath or selector.label for selector in selectors)
        # These lifts are long, and are only a precaution for figures that are no prices.
        samples = (sample for top in data.fields for f in top.walk() for sample in f.samples)
        self.if_met = data.lifts_if_met * any(find_all("price", sample) for sample in samples)
        if data.lifts_if_met and not self.if_met:
            self.limits.append("a raised or crossed-out figure, as no learned page had, stays in")
        self.context += ["box"] * (self.needs_box and not form.holder)

    def written(self) -> str:
        entries = self._entries(self.data.fields, "item" if self.data.locator.embedded else None)
        if self.lost:
            raise inexpressible(self.lost, "parsel")
        lines = [*self._preparing(), *self._vetting(), laid_out("return {", entries, "}")]
        arguments = ", ".join(["item", *self.context])
        body = [
            '"""Return the records of a response, a Selector or a string of HTML."""',
            *self._opening(),
            *self._items(),
            f"records = [read_record({arguments}) for item in items]",
            "records = [record for record in records if record and any(record.values())]"
            if self.data.records == "page"
            else "records = [record for record in records if record]",
            *self.steps(),
        ]
        blocks = [
            function("extract(page, url=None)", body),
            function(f"read_record({arguments})", lines),
        ]
        blocks += self.readers
        last = [
            f'{self.helper("etree")}.FunctionNamespace(None)["{name}"] = {self.helper(helper)}'
            for name, helper in {"label": "has_label", "is": "has_trait"}.items()
            if any(re.search(rf"[\[(]{name}\(", block) for block in blocks)
        ]
        return self.source("records = extract(response)  # or extract(html, url)", blocks, last)

    def _opening(self) -> Iterator[str]:
        data, is_plain = self.data, self.form.needs != "repaired tree"
        parse = self.helper("plain_tree" if is_plain else "browsers_tree")
        yield from ['address = url or getattr(page, "url", None)'] * ("address" in self.context)
        yield f"page, url, markup = {self.call('open_page', 'page', 'url', parse)}"
        if "address" in self.context:
            yield f"address = address or {self.use(own_address)}(page.root, markup, None)"
        if data.learned.base_url:
            yield f"url = url or {quoted(data.learned.base_url)}"
        signs = {lift.split()[0]: signs_of(lift) for lift in self.if_met}
        for lift in lifts_for(etree.Element("body"), [*data.lifts, *signs], (), self.registry):
            arguments = ['page.root.find("body")', *map(quoted, lift.split()[1:])]
            run = f"list({self.use(function_of(lift, self.registry))}({', '.join(arguments)}))"
            tags = signs.get(lift, ())
            styled = ["[style*=line-through]"] * ("s" in tags)
            is_met = f"if page.css({quoted(', '.join([*tags, *styled]))}):"
            yield f"{is_met}\n    {run}" if lift in signs else run
        if "data" in self.context:
            yield f'data = {self.use(EmbeddedData)}({self.use(Page)}("", page.root))'
        if "box" in self.context:
            is_changed = any(True for _ in self._preparing())
            yield f"box = {self.helper('copy_of')}(page)" if is_changed else "box = page"

    def _items(self) -> Iterator[str]:
        form, locator = self.form, self.data.locator
        if locator.embedded:
            yield f"items = {self.use(values_at)}(*data.locate({quoted(locator.embedded)}))"
            only = "[:1]" * (self.data.records == "page")
            yield f"items = [item for item in items if isinstance(item, dict)]{only}"
        elif form.holder is None:
            yield "items = [page]"
        else:
            holders = self._query("page", Path(form.holders_xpath, form.holders_css or None))
            records = self.paths.to_records(locator)
            if any(path[-1].tag == "table" for path in locator.paths):
                yield self.call("open_bodies", holders)
            if any(pick.tag == TEXT for pick in form.holder.children[0].picks):
                yield self._wrapping(holders, form.holder)
            items = self._query("page", union(records))
            yield f"items = {self.call('groups', items) if form.has_siblings else items}"

    def _preparing(self) -> Iterator[str]:
        form, ways = self.form, list(self.paths.ways())
        if self.needs_box and form.holder:
            yield f"box = {self.call('around', 'item')}"
        if any(pick.tag == "table" for way in ways for pick in way.branch.picks):
            yield self.call("open_bodies", 'item.css("table")')
        if form.holder and form.has_siblings and form.holder.stops:
            yield self._wrapping("[item]", form.holder)
        for way in ways:
            if way.branch.children and (way.branch.folds or way.branch.stops):
                yield self._wrapping(self._query("item", union(way.paths)), way.branch)

    def _wrapping(self, parents: str, branch: Branch) -> str:
        sides = {"folds": branch.folds, "stops": branch.stops}
        lists = [
            f"{side}=[{', '.join(map(quoted, names))}]" for side, names in sides.items() if names
        ]
        return laid_out(f"{self.helper('wrap_text')}(", [parents, *lists], ")")

    def _vetting(self) -> Iterator[str]:
        """The lines that pass over what only looks like a record."""
        data, locator = self.data, self.data.locator
        if locator.embedded:
            fields = [field for field in data.fields if field.fact]
            total = sum(top.fill**2 for top in fields for f in top.walk() if not f.fields)
            usual = [(f.fill**2 * (len(f.fields) or 1), self._fact(f, "item")) for f in fields]
        elif data.records == "list":
            weights = as_selected(data, self.form).locator.weights
            total = sum(weights.values())
            usual = [(weight, self._slot(slot)[0]) for slot, weight in weights.items()]
        else:
            return
        yield "# A match with too few of the usual fields is no record."
        least = locator.least_fit * total - 0.001  # The rounding of a sum must not cost a record.
        usual = sorted((pair for pair in usual if all(pair)), key=lambda pair: -pair[0])
        sums = accumulate(weight for weight, _ in usual)
        enough = 1 + sum(reached < TELLING * total for reached in sums)
        yield laid_out("usual = [", [f"({w:.3g}, {found})" for w, found in usual[:enough]], "]")
        is_filled = self.call("is_filled", "found")
        yield f"if sum(weight for weight, found in usual if {is_filled}) < {least:.3f}:"
        yield "    return None"
        if locator.unless:
            marks = f"{self.use(marks_in)}([{self.use(Node)}(item.root)])"
            yield f"if {marks} & {{{', '.join(map(quoted, locator.unless))}}}:\n    return None"

    def _entries(self, fields: Sequence[Field], source: str | None) -> list[str]:
        """``source`` names the JSON object that the fields' facts are in, if they are in one."""
        return [f"{quoted(field.name)}: {self._value(field, source)}" for field in fields]

    def _value(self, field: Field, source: str | None) -> str:
        if self.data.is_absent(field):
            return "[]" if field.many else "None"
        repeats = False
        if field.select:
            found = " or ".join(self._selected(selector, field) for selector in field.select)
        elif field.fact:
            found = self._fact(field, source)
        else:
            found, repeats = self._slot(field.slot)
        if not found:
            self.lost[field.name] = "no selector leads to it"
        if field.fields:
            return self._objects(field, found)
        if field.kind != "text":
            return self.call("links" if field.many else "link", found, "url")
        return self.call(
            "texts" if field.many else "joined" if repeats else "text", found, *trims(field)
        )

    def _objects(self, field: Field, found: str) -> str:
        is_named = field.name.isascii() and field.name.isidentifier()
        reader = self.bundle.free(f"read_{field.name if is_named else 'objects'}", "inner")
        entries = self._entries(field.fields, "item" if field.fact else None)
        self.readers.append(function(f"{reader}(item, url)", [laid_out("return {", entries, "}")]))
        if field.fact:
            return self.call("json_objects", reader, found, "url")
        return self.call("objects", reader, "item", found, "url")

    def _fact(self, field: Field, source: str | None) -> str:
        where = (
            f"{source}, {quoted(field.fact)}" if source else f"*data.locate({quoted(field.fact)})"
        )
        if field.fields:
            return f"{self.use(values_at)}({where})"
        return f"{self.use(texts_at)}({where}{'' if field.many else ', many=False'})"

    def _slot(self, slot: str) -> tuple[str, bool]:
        found = self.paths.to_slot(slot)
        queries = (self._read(self._query("item", path), name) for name, (path, _) in found.items())
        return " + ".join(queries), any(repeats for _, repeats in found.values())

    def _read(self, found: str, attribute: str) -> str:
        if helper := {"href": "hrefs", "src": "sources"}.get(attribute):
            return self.call(helper, found)
        return self.call("attribute", found, quoted(attribute)) if attribute else found

    def _selected(self, selector: Selector, field: Field | None) -> str:
        """The texts that one of a field's own selectors gives."""
        choices = repr(field.choices) if field and field.choices else ""
        found = self._source(selector, field)
        if selector.xpath:
            if choices or selector.find == "availability":
                found = self.call("offered", found, choices or "{}")
            if selector.attribute:
                found = self._read(found, selector.attribute)
            elif selector.lines or selector.cents:
                found = self.call("lines" if selector.lines else "cents", found)
        if selector.cut:
            found = self.call("cut", found, quoted(selector.cut))
        if selector.find:
            found = self.call(
                "find", found, quoted(selector.find), *[str(selector.match)] * bool(selector.match)
            )
        found = self.call("chosen", found, choices) if choices else found
        if found.startswith(("item.", "box.", "offered(", "[")):  # These are no texts yet.
            found = self.call("texts", found)
        if selector.nth is not None:
            found += f"[{selector.nth}:{selector.nth + 1}]"
        if selector.join:
            found = self.call(
                "join", found, quoted(selector.join), *["keeps_repeats=True"] * bool(selector.fact)
            )
        return (
            self.call("with_unit", found, self._selected(selector.unit, None))
            if selector.unit
            else found
        )

    def _source(self, selector: Selector, field: Field | None) -> str:
        if selector.xpath:
            return f"box.xpath({quoted(selector.xpath)})"
        if selector.label:
            return self.call(
                "labelled", "box", quoted(selector.label), *["as_lines=True"] * selector.lines
            )
        if selector.fact:
            how = ["many=True"] * bool(field and field.many) + ["is_joined=True"] * bool(
                selector.join
            )
            return f"{self.use(fact_texts)}({', '.join(['data', quoted(selector.fact), *how])})"
        if selector.address:
            return '[address or ""]'
        found = self._slot(selector.slot)[0]
        if not found and field:
            self.lost[field.name] = "no selector leads to it"
        return found

    def _query(self, subject: str, path: Path) -> str:
        if path.css and ":scope" not in path.css and "\\" not in path.css:
            return f"{subject}.css({quoted(path.css)})"
        return f"{subject}.xpath({quoted(path.xpath)})"
