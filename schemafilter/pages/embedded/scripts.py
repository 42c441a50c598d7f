"""Finds the data in a page's scripts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from schemafilter.pages.embedded.literals import literal_at

MOST_LITERALS, MOST_BROKEN = 500, 8
"""In one script. With more it is a program, and each try may cost the script's whole length."""

_OPENING = re.compile(r"[{\[]")
_ANOTHER = re.compile(r"[\s,;]*+(?=[{\[])")
_ASSIGNMENT = re.compile(
    r"""[;\n/](?:(?<!/)|(?<=\*/))[ \t]*+(?:/\*.*?(?=\*/|\Z) | (?:(?:var|let|const)\s++)?
    (?:(?:window|self|globalThis)(?:\.|\[["']))?(?P<name>[\w$.]++)(?:["']\])?
    \s*+=\s*+(?:(?=[{\[])|(?P<quoted>JSON\.parse\(\s*+)(?=["'`])))""",
    re.VERBOSE | re.DOTALL,
)


def json_in(text: str) -> object:
    """Return the value in a JSON script, or None. The usual slips are forgiven.

    >>> json_in('<!-- {"price": 4.50, "size": "12" wide",} -->')
    {'price': '4.50', 'size': '12" wide'}
    """
    opening = _OPENING.search(text.replace("<![CDATA[", " " * 9))
    values, position = [], opening.start() if opening else len(text)
    while another := _ANOTHER.match(text, position):
        value, position = literal_at(text, another.end(), is_json=True)
        if value is None:
            break
        values.append(value)
    return values[0] if len(values) == 1 else values or None


def assignments_in(program: str) -> Iterator[tuple[str, object]]:
    """Yield each variable that a script sets to an object or an array, with its value.

    >>> dict(assignments_in("window.__STATE__ = {items: [{id: 7}]}; start();"))
    {'__STATE__': {'items': [{'id': '7'}]}}
    """
    program, position, broken = f"\n{program}", 0, 0
    for _ in range(MOST_LITERALS):
        if broken == MOST_BROKEN or not (found := _ASSIGNMENT.search(program, position)):
            return
        position = found.end()
        if found["name"]:
            value, position = literal_at(program, position)
            broken += value is None
            if value := json_in(value) if isinstance(value, str) else value:
                yield found["name"], value
