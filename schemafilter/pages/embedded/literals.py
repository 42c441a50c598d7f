"""Reads JSON, and JavaScript's object and array literals, as data. Nothing is ever run."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
"""Numbers stay text, so that 4.50 keeps its zero and a long id its digits."""
_LIKE_JSON = re.compile(r'[\s\[]*+(?:\{\s*+"|["\d\]-])')
_TOKEN = r"""\s*+(?:(?://[^\n]*+|/\*.*?(?:\*/|\Z))\s*+)*+(
    "(?:[^"\\]++|\\.%s)*+" | '(?:[^'\\]++|\\.)*+' | `(?:[^`\\]++|\\.)*+`
    | -?\.?\d[\w.]*+(?:(?<=[eE])[-+]\d+)? | ![01]\b | [\w$]++
    | (?:(?<=[(,=:])|(?<=[(,=:]\ ))/(?:[^/\\\n]|\\.){1,300}+/ | .)"""
_IN_PROGRAM = re.compile(_TOKEN % "", re.VERBOSE | re.DOTALL)
_IN_JSON = re.compile(_TOKEN % r'|"(?!\s*+(?:[,:}\]]|/[/*]))', re.VERBOSE | re.DOTALL)
"""Templates often write a quotation mark into a JSON string without escaping it."""
_NUMBER = re.compile(r"-?\.?\d")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|(.))", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": " ", "f": " ", "v": " ", "0": " ", "\n": ""}
_CONSTANTS = {"true": True, "!0": True, "false": False, "!1": False}
_OPENING, _CLOSING = ("{", "[", "("), ("}", "]", ")")


def literal_at(text: str, start: int, *, is_json: bool = False) -> tuple[object, int]:
    """Return the value that starts there and where it ends, or None and the start if it is broken.

    What a program would have to compute is None.

    >>> literal_at("a = {b: !0, 'c': [4.50, f(1, 2)],};", 4)
    ({'b': True, 'c': ['4.50', None]}, 34)
    """
    if _LIKE_JSON.match(text, start):
        with suppress(ValueError, RecursionError):
            return _DECODER.raw_decode(text, start)
    parser = _Parser((_IN_JSON if is_json else _IN_PROGRAM).finditer(text, start))
    try:
        return parser.value(parser.next()), parser.last.end()
    except (StopIteration, ValueError, RecursionError):
        return None, start  # Sites often get it wrong, and the rest of the page is still of use.


class _Parser:
    def __init__(self, tokens: Iterator[re.Match[str]]) -> None:
        self.tokens = tokens

    def next(self) -> str:
        self.last = next(self.tokens)
        if self.last[1] in ('"', "'", "`"):
            raise ValueError("a string never ends")
        return self.last[1]

    def value(self, token: str) -> object:
        if token == "{":
            return self._object()
        if token == "[":
            return self._array()
        if token[0] in "\"'`":
            return None if token[0] == "`" and "${" in token else _unquoted(token)
        return token if _NUMBER.match(token) else _CONSTANTS.get(token)

    def _object(self) -> dict[str, object]:
        found, token = {}, ","
        while token == "," and (token := self.next()) != "}":
            key = _unquoted(token) if token[0] in "\"'" else token
            if token not in (*_OPENING, ",") and (token := self.next()) == ":":
                found[key], token = self._element(self.next())
            else:
                token = self._skip(token)  # A method, or a variable by its own name.
        return found

    def _array(self) -> list[object]:
        found, token = [], ","
        while token == "," and (token := self.next()) != "]":
            value, token = self._element(token)
            found.append(value)
        return found

    def _element(self, token: str) -> tuple[object, str]:
        """Return a value, and the comma or bracket that follows it."""
        if token in (",", "(", *_CLOSING):
            return None, self._skip(token)
        value, token = self.value(token), self.next()
        return (value, token) if token == "," or token in _CLOSING else (None, self._skip(token))

    def _skip(self, token: str) -> str:
        """Pass over the rest of an expression."""
        depth = 0
        while depth or not (token == "," or token in _CLOSING):
            depth += (token in _OPENING) - (token in _CLOSING)
            token = self.next()
        return token


def _unquoted(token: str) -> str:
    if "\\" not in token:
        return token[1:-1]
    text = _ESCAPE.sub(_character, token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Joins the pairs.


def _character(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[4])
