"""From a page's bytes to UTF-8, by byte order mark, then declaration, then detection."""

from __future__ import annotations

import codecs
import re

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNMARKED_UTF16 = re.compile(rb"(?:\s\0)*<\0[!?a-zA-Z]\0|((?:\0\s)*\0<\0[!?a-zA-Z])")
_DECLARATION = re.compile(
    rb"""<(?:!--.*?(?:-->|\Z)|(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w.:-]+))""",
    re.IGNORECASE | re.DOTALL,
)
_DECLARATION_REACH = 1 << 16
"""Browsers honour a late declaration too, and saved pages often put styles before it."""

_WESTERN = "cp1252"
_LATIN = (_WESTERN, "cp1250", "iso8859_2", "cp1254")
_DOUBLE_BYTE = ("gb18030", "big5", "cp932", "euc_jp", "cp949")
_OTHER_ALPHABETS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "koi8_r")
"""The legacy encodings that pages really use. More candidates only mean more wrong guesses."""

_WEB_LABELS = {
    "x-sjis": "cp932", "windows-31j": "cp932", "x-gbk": "gb18030", "x-euc-jp": "euc_jp",
    "windows-874": "cp874", "windows-949": "cp949", "iso-8859-8-i": "iso8859_8",
}  # fmt: skip
"""Labels that browsers know and Python does not."""

_BRACKET = re.compile(rb"[<>]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_CONTROLS_IN_ISO = re.compile(rb"[\x80-\x9f]")
_FEW_LETTERS = 5
"""A page with no more kinds of lone non-ASCII bytes than this gives a detector nothing to go on."""

_ESCAPE_TO_JIS = b"\x1b$"


def to_utf8(data: bytes, charset: str | None = None) -> bytes:
    """Return a page as valid UTF-8. ``charset`` is the one that its HTTP header named.

    Bytes that are valid UTF-8 are taken as that whatever they declare: no other text is so by
    chance, and a page that a script saved as UTF-8 keeps its old declaration.
    """
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return _recode(data[len(mark) :], encoding)
    if wide := _UNMARKED_UTF16.match(data):
        return _recode(data, "utf-16-be" if wide[1] else "utf-16-le")
    if _is_utf8(data) and not (b"\x1b" in data and _ESCAPE_TO_JIS in data):
        return data
    declared = _codec(charset) or _declared(data)
    if declared not in (None, "utf-8"):
        return _recode(data, declared)
    return _recode(data, "utf-8" if _is_mostly_utf8(data) else _detected(data))


def _recode(data: bytes, encoding: str) -> bytes:
    return data.decode(encoding, "replace").encode("utf-8", "replace")


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _is_mostly_utf8(data: bytes) -> bool:
    """Tell UTF-8 with a few broken characters from text in another encoding."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return sound >= broken


def _codec(label: str | None) -> str | None:
    """Return the codec that a browser uses for a label: Latin-1 means cp1252, GB2312 GB18030."""
    if not label:
        return None
    from w3lib.encoding import resolve_encoding

    try:
        codec = resolve_encoding(_WEB_LABELS.get(label.lower(), label))
        # A declaration that could be read as ASCII is wrong about UTF-16, EBCDIC and the like.
        return codec if codec and b"<a+\\x>".decode(codec, "replace") == "<a+\\x>" else None
    except (LookupError, ValueError):
        return None


def _declared(data: bytes) -> str | None:
    labels = (found[1] for found in _DECLARATION.finditer(data, 0, _DECLARATION_REACH))
    return next(filter(None, (_codec(label.decode()) for label in labels if label)), None)


def _detected(data: bytes) -> str:
    if data.isascii():
        return "iso2022_jp"
    runs = _HIGH_RUN.findall(data)
    # Accented letters mostly stand alone. The letters of another alphabet make whole words.
    is_latin = 2 * sum(len(run) == 1 for run in runs) > len(runs)
    if is_latin and len(set(b"".join(runs))) <= _FEW_LETTERS:
        return _WESTERN
    from charset_normalizer import from_bytes

    # Markup is ASCII in every candidate, and would drown the evidence.
    sample = b"\n".join(text for text in _BRACKET.split(data) if not text.isascii())
    candidates = [*_LATIN, *_DOUBLE_BYTE, *(() if is_latin else _OTHER_ALPHABETS)]
    if _CONTROLS_IN_ISO.search(data):
        candidates.remove("iso8859_2")
    guesses = from_bytes(sample, cp_isolation=candidates, preemptive_behaviour=False)
    best = guesses.best()
    if best is None:
        return _WESTERN
    for guess in guesses:
        if _WESTERN in guess.could_be_from_charset and guess.chaos <= best.chaos:
            return _WESTERN
    return best.encoding
