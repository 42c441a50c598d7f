"""A wrapper as a Python module that needs only parsel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from schemafilter.exporting.limits import selectors_for
from schemafilter.exporting.modules import call, module, quoted, trims
from schemafilter.wrapper.model import WrapperFile
from schemafilter.wrapper.selectors.css import Path, in_xpath
from schemafilter.wrapper.selectors.dialects import Parsel
from schemafilter.wrapper.selectors.paths import FieldPaths, Scope

_INEXACT = (":contains(", ":scope", ":has(", "\\")
"""With these, XPath says it better: ``:contains`` finds a label anywhere, not only at the start."""


def to_parsel(data: WrapperFile) -> tuple[str, list[str]]:
    """Return the module's source, and what it does not express."""
    plan, uses = selectors_for(data, Parsel()), set[str]()
    readers = list(_readers("read_record", plan.scope, uses))
    if any(part.column for part in data.template.walk()):
        uses.add("pad_cells")
    unless = data.locator.unless
    return module(
        "parsel.py.jinja",
        data,
        plan.all_limits(),
        {rule.field.name for rule in plan.scope.rules if rule.paths},
        items=_query("page", plan.records),
        unwanted=unless and call("unwanted = {", list(map(quoted, unless)), "}", 1),
        readers=readers,
        uses=uses,
        repeats_cells="tables" in data.lifts,
    )


def _readers(name: str, scope: Scope, uses: set[str]) -> Iterator[str]:
    """The function that reads one item, and those for the lists in it."""
    lines, inner = [f"def {name}(item, url):"], list[str]()
    for parent, markup in scope.markup.items():
        if markup:
            uses.add("dissolve")
            lines.append(call("dissolve(", [_query("item", [parent]), quoted(markup)], ")", 1))
    lines.append("    return {")
    for at, rule in enumerate(scope.rules, 1):
        key = quoted(rule.field.name)
        if not rule.paths:
            lines.append(f"        {key}: {'[]' if rule.field.many else None},")
        elif rule.inner:
            uses.add("objects")
            reader = f"read_{rule.field.name}"
            if not (reader.isascii() and reader.isidentifier()) or reader in {*uses, "read_record"}:
                reader = f"{name}_{at}"
            uses.add(reader)
            lines.append(
                call(f"{key}: objects(", [reader, _query("item", rule.paths), "url"], "),", 2)
            )
            inner += _readers(reader, rule.inner, uses)
        else:
            helper, arguments = _helper(rule)
            uses.add(helper)
            lines.append(call(f"{key}: {helper}(", arguments, "),", 2))
    yield "\n".join([*lines, "    }"])
    yield from inner


def _helper(rule: FieldPaths) -> tuple[str, list[str]]:
    """Return the template's function that reads a field, and its arguments."""
    field, plural = rule.field, "s" * rule.field.many
    if rule.attribute == "src":
        return f"image{plural}", [_query("item", rule.paths), "url"]
    found = _query("item", rule.paths, rule.attribute)
    if field.kind != "text":
        return f"link{plural}", [found, "url"]
    helper = "joined" if rule.takes_all and not field.many else f"text{plural}"
    return helper, [found, *trims(field)]


def _query(subject: str, paths: Sequence[Path], attribute: str = "") -> str:
    css = [one.css for one in paths if one.css and not any(odd in one.css for odd in _INEXACT)]
    if len(css) == len(paths):
        ending = f"::attr({attribute})" * bool(attribute)
        return f"{subject}.css({quoted(', '.join(one + ending for one in css))})"
    return f"{subject}.xpath({quoted(in_xpath(paths, attribute))})"
