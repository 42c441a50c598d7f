"""Cookies as Playwright writes them: from a browser's cookies.txt, and in and out of a jar."""

from __future__ import annotations

import time
from http.cookiejar import Cookie
from typing import Any

from schemafilter.errors import InputError
from schemafilter.files import StrPath, read_bytes

_LOCAL = ".local"
"""Python's jar adds this to a host without a dot, such as localhost."""


def read_cookies(path: StrPath | None) -> list[dict[str, Any]]:
    """Read Netscape's format. Python's reader quotes a bad line, and so would show its secret."""
    data = read_bytes(path) if path else b""
    text = data.decode(
        "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace"
    )
    cookies = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.removeprefix("#HttpOnly_")
        if not line.strip() or line.startswith("#"):
            continue
        try:
            domain, is_shared, folder, is_secure, end, name, value = [*line.split("\t"), ""][:7]
            expires = float(end or 0) or -1
        except ValueError:
            where = f"{path}: line {number}"
            raise InputError(
                f"{where} is not one of a cookies.txt: seven fields between tabs"
            ) from None
        domain = "." * (is_shared.upper() == "TRUE") + domain.lstrip(".").lower()
        if expires < 0 or expires > time.time():
            is_private = is_secure.upper() == "TRUE"
            cookies.append(
                {
                    "name": name,
                    "value": value,
                    "domain": domain,
                    "path": folder,
                    "secure": is_private,
                }
            )
    return cookies


def for_jar(cookie: Any) -> Cookie:
    domain = cookie["domain"] + _LOCAL * ("." not in cookie["domain"].lstrip("."))
    is_shared = domain.startswith(".")
    return Cookie(
        0, cookie["name"], cookie["value"], None, False, domain, is_shared, is_shared,
        cookie["path"], True, cookie["secure"], None, True, None, None, {},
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
    }
