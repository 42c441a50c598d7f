"""Writes reference.md from the docstrings: python docs/make_reference.py"""

import re
import sys
from pathlib import Path

import griffe

REPO = Path(__file__).parent.parent
REFERENCE = REPO / "docs/reference.md"
OPENING = """# API reference

Every public name, from its docstring. `python docs/make_reference.py` writes this page.
[Python](python.md) and [plugins](plugins/index.md) show how the names fit together."""
LONGEST_LINE = 100


def sections():
    """The public objects, under the headings at which a reader looks for them."""
    package = griffe.load("schemafilter", search_paths=[REPO])

    def exported(module):
        return [module[name].final_target for name in sorted(module.exports, key=str.lower)]

    def holds(layer):
        return lambda one: one.path.startswith(f"schemafilter.{layer}.")

    rest = exported(package)
    for heading, belongs in (
        ("Commands", lambda one: one.is_function and holds("api")(one)),
        ("Errors", holds("errors")),
        ("Plugin parts", holds("plugin")),
        ("Classes", lambda one: one.is_class),
        ("Functions and constants", lambda one: True),
    ):
        yield heading, [one for one in rest if belongs(one)]
        rest = [one for one in rest if not belongs(one)]
    hooks = package["plugin.hooks"].members
    yield "Hooks", [one for name, one in hooks.items() if name.startswith("register_")]
    yield "schemafilter.testing", exported(package["testing"])
    yield "schemafilter.scrapy", [package["scrapy.CheckItems"]]


def members_of(one):
    found = one.members.items() if one.is_class else ()
    return [member for name, member in found if name[0] != "_" and not member.is_alias]


def signature(one):
    if one.is_attribute:
        return f"{one.name}: {one.annotation}" if one.annotation else one.name
    parts = []
    for each in one.parameters:
        if each.kind is griffe.ParameterKind.keyword_only and not any(p[0] == "*" for p in parts):
            parts.append("*")
        stars = {"var_positional": "*", "var_keyword": "**"}.get(each.kind.name, "")
        typed = f"{stars}{each.name}: {each.annotation}" if each.annotation else stars + each.name
        if each.name not in ("self", "cls"):
            parts.append(typed if stars or each.default is None else f"{typed} = {each.default}")
    returns = f" -> {one.returns}" if one.is_function and one.returns else ""
    return f"{one.name}({', '.join(parts)}){returns}"


def prose(one):
    text = one.docstring.value.replace("``", "`") if one.docstring else ""
    return re.sub(r"^>>>.*(?:\n.+)*", r"```pycon\n\g<0>\n```", text, flags=re.MULTILINE)


def entry(one):
    yield f"### `{one.name}`"
    if one.is_function or (one.is_class and one.parameters):
        yield f"```text\n{_wrapped(signature(one))}\n```"
    yield prose(one)
    # A field that says nothing more than the constructor does is not repeated.
    given = {each.name for each in one.parameters} if one.is_class else ()
    members = [each for each in members_of(one) if each.docstring or each.name not in given]
    items = (f"- `{signature(each)}`. {prose(each)}".rstrip() for each in members)
    yield "\n".join(re.sub(r"\n(?=.)", "\n  ", item) for item in items)


def _wrapped(line):
    lines = [""]
    for part in re.split(r"(?<=,) (?=\*|\w+:)", line):
        if lines[-1] and len(lines[-1]) + len(part) >= LONGEST_LINE:
            lines.append("   ")
        lines[-1] += f" {part}" if lines[-1] else part
    return "\n".join(lines)


def reference():
    blocks = [OPENING]
    for heading, objects in sections():
        blocks += [f"## {heading}", *(block for one in objects for block in entry(one))]
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), "utf-8")
    print(f"Wrote {REFERENCE.relative_to(REPO)}", file=sys.stderr)
