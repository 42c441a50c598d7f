"""Cookies as Playwright writes them: from a browser's cookies.txt, and in and out of a jar."""

from __future__ import annotations

import re
import time
from http.cookiejar import Cookie
from typing import Any

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_bytes

_LINE = re.compile(
    r"(#HttpOnly_)?\.?([^#\t]+)\t(\w+)\t([^\t]*)\t(\w+)\t(-?\d+(?:\.\d+)?)?\t([^\t]*)(?:\t(.*))?"
)
_LOCAL = ".local"
"""Python's jar adds this to a host without a dot, such as localhost."""


def read_cookies(path: StrPath | None) -> list[dict[str, Any]]:
    """Read Netscape's format. Python's reader quotes a bad line, and so would show its secret."""
    data = read_bytes(path) if path else b""
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    cookies = []
    for number, line in enumerate(data.decode(encoding, "replace").splitlines(), 1):
        if found := _LINE.fullmatch(line):
            hidden, domain, shared, folder, secure, end, name, value = found.groups("")
            cookie = {"name": name, "value": value, "path": folder, "httpOnly": bool(hidden)}
            domain = "." * (shared.upper() == "TRUE") + domain.lower()
            if not 0 < float(end or 0) < time.time():
                cookies.append({**cookie, "domain": domain, "secure": secure.upper() == "TRUE"})
        elif line.strip() and not line.startswith("#"):
            raise InputError(
                f"{path}: line {number} is not one of a cookies.txt, with seven fields"
            )
    return cookies


def for_jar(cookie: Any) -> Cookie:
    domain = cookie["domain"] + _LOCAL * ("." not in cookie["domain"].lstrip("."))
    is_shared = domain.startswith(".")
    rest = {"HttpOnly": ""} if cookie["httpOnly"] else {}
    return Cookie(
        0, cookie["name"], cookie["value"], None, False, domain, is_shared, is_shared,
        cookie["path"], True, cookie["secure"], None, True, None, None, rest,
    )  # fmt: skip


def for_browser(cookie: Cookie, host: str) -> Any:
    """Return None for another site's cookie, which the page's adverts must not get."""
    domain = cookie.domain if "." in host else cookie.domain.removesuffix(_LOCAL)
    if not f".{host}".endswith(f".{domain.lstrip('.').removeprefix('www.')}"):
        return None
    return {
        "name": cookie.name,
        "value": cookie.value or "",
        "domain": domain,
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly"))),
    }
