"""The JSON in a page's scripts. It is parsed as data, and never run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

MOST_LITERALS = 24
"""Assignments tried in one script. A script with more is a program, not data."""

_AS_WRITTEN: dict[str, Any] = {"parse_float": str, "parse_int": str, "strict": False}
"""Numbers stay text, so that 4.50 keeps its zero and a long id its digits."""
_DECODER = json.JSONDecoder(**_AS_WRITTEN)
_OPENING = re.compile(r"[{\[]")
_ASSIGNMENT = re.compile(
    r"""(?:\A|(?<=[;\n]))[ \t]*+(?:(?:var|let|const)\s++)?
    (?:(?:window|self|globalThis)(?:\.|\[["']))?(?P<name>[\w$.]++)(?:["']\])?
    \s*+=\s*+(?:(?=[{\[])|(?P<quoted>JSON\.parse\(\s*+)(?=["']))""",
    re.VERBOSE,
)
_SCRIPT_OR_HINT = re.compile(
    rb"<(?=[!sSmMlLbB])(?:!--.*?(?:-->|\Z)|script[\s>](?:[^<]++|<(?!/script))*+(?:</script\s*>)?"
    rb"|(?:meta|link|base)\s[^<>]*+>)",
    re.IGNORECASE | re.DOTALL,
)


def only_scripts(markup: bytes) -> bytes:
    """Return a page with only the scripts, and the tags and comments that give its address.

    >>> only_scripts(b"<p>Loading</p><script>a = [1]</script>")
    b'<head><script>a = [1]</script>'
    """
    return b"<head>" + b"".join(_SCRIPT_OR_HINT.findall(markup))


def json_in(text: str) -> object:
    """Return the value in a JSON script, or None. Comments and trailing commas are forgiven.

    >>> json_in('<!-- {"price": 4.50,} -->')
    {'price': '4.50'}
    """
    opening = _OPENING.search(text.replace("<![CDATA[", " " * 9))
    return _literal(text, opening.start())[0] if opening else None


def assignments_in(program: str) -> Iterator[tuple[str, object]]:
    """Yield each variable that a script sets to an object or an array, with its value.

    >>> dict(assignments_in("window.__STATE__ = {items: [{id: 7}]}; start();"))
    {'__STATE__': {'items': [{'id': '7'}]}}
    """
    position = 0
    for _ in range(MOST_LITERALS):
        if (found := _ASSIGNMENT.search(program, position)) is None:
            return
        read = _quoted_json if found["quoted"] else _literal
        value, position = read(program, found.end())
        if value:
            yield found["name"], value


def _literal(text: str, start: int) -> tuple[object, int]:
    """The value that starts there, and how far it is known to reach."""
    try:
        return _DECODER.raw_decode(text, start)
    except RecursionError:
        return None, start
    except ValueError:
        return _javascript(text[start:]), start


def _quoted_json(text: str, start: int) -> tuple[object, int]:
    quote = text[start]
    string = re.compile(rf"{quote}(?:[^{quote}\\]++|\\.)*+{quote}", re.DOTALL).match(text, start)
    inner = _javascript(f"[{string[0]}]") if string else None
    if string is None or not isinstance(inner, list) or not inner:
        return None, start
    return json_in(str(inner[0])), string.end()


def _javascript(text: str) -> object:
    import chompjs

    try:
        return chompjs.parse_js_object(text, loader_kwargs=dict(_AS_WRITTEN))
    except (ValueError, RecursionError):
        return None  # Sites often get it wrong, and the rest of the page is still of use.
