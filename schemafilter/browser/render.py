"""Drawing a saved page with its scripts off, the network blocked and only its own folder open."""

from __future__ import annotations

import copy
import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from lxml import etree
from playwright.async_api import Error, Route
from playwright.async_api import Page as Tab

from schemafilter.browser.chromium import VIEWPORT, Chromium
from schemafilter.pages.page import Box, Page, Style
from schemafilter.values.controls import without_controls

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

TALLEST_PICTURE = 16_000
"""In pixels. Chromium cannot draw a much larger picture in one piece."""

_ORIGIN = "http://saved-page.invalid/"
"""The page's folder is served under this made-up name, so ``file:`` is out of its reach."""

# Three fences: the policy stops a page's requests, the route answers or aborts whatever is left,
# and these switches stop connections that are no request, such as a preconnect.
_NO_NETWORK = ("--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server")
_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline' data:; img-src 'self' data:; "
    "font-src 'self' data:"
)

_NUMBER = "data-schemafilter"
_AT_REST = (
    "*, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important;"
    " transition: none !important; content-visibility: visible !important }"
)
_UNPAINTED = "html { opacity: 0 !important }"
"""Boxes need only the layout, and painting costs as much again."""

_READ_BOXES = """number => {
    const boxes = [], range = document.createRange(), page = document.scrollingElement;
    const struck = new Set(), clear = new Set();
    for (const element of document.querySelectorAll(`[${number}]`)) {
        const style = getComputedStyle(element), parent = element.parentElement;
        let box = element.getBoundingClientRect();
        if (!box.width && !box.height && style.display == "contents") {
            range.selectNodeContents(element);
            box = range.getBoundingClientRect();
        }
        // Neither a line through text nor transparency is inherited, yet both reach all inside.
        if (struck.has(parent) || style.textDecorationLine.includes("line-through"))
            struck.add(element);
        if (element != document.documentElement && (clear.has(parent) || style.opacity == "0"))
            clear.add(element);
        const seen = box.width > 1 && box.right > 0 && style.visibility == "visible";
        boxes.push([
            +element.getAttribute(number), box.x, box.y, box.width, box.height,
            parseFloat(style.fontSize) || 0, +style.fontWeight || 400,
            struck.has(element), seen && !clear.has(element),
        ]);
    }
    const whole = page || document.documentElement;
    boxes.push([0, 0, 0, whole.scrollWidth, whole.scrollHeight, 16, 400, false, true]);
    return JSON.stringify(boxes);  // Playwright passes one string much faster than many numbers.
}"""


class Renderer:
    """One browser with one tab, which shows one page after another."""

    def __init__(self) -> None:
        self.chromium = Chromium(_NO_NETWORK)
        self._tab: Tab | None = None
        self._document = b""
        self._folder: Path | None = None

    async def boxes(self, page: Page) -> tuple[dict[Element, Box], dict[Element, Style]]:
        tab = await self._show(page, _AT_REST + _UNPAINTED)
        elements = list(page.root.iter())
        rows = json.loads(await tab.evaluate(_READ_BOXES, _NUMBER))
        boxes = {elements[row[0]]: Box(*map(float, row[1:5])) for row in rows}
        return boxes, {elements[row[0]]: Style(*row[5:]) for row in rows}

    async def screenshot(self, page: Page) -> bytes:
        tab = await self._show(page, _AT_REST)
        return await tab.screenshot(
            full_page=True,
            clip={"x": 0, "y": 0, "width": TALLEST_PICTURE, "height": TALLEST_PICTURE},
            caret="initial",
        )

    async def drop_tab(self) -> None:
        """Give up a tab that hangs. The next page gets a new one."""
        tab, self._tab = self._tab, None
        if tab is not None:
            await tab.context.close()

    async def _show(self, page: Page, style: str) -> Tab:
        if self._tab is None:
            context = await self.chromium.browser.new_context(
                viewport=VIEWPORT, java_script_enabled=False, offline=True
            )
            context.set_default_timeout(0)  # The caller keeps the time.
            await context.route("**/*", self._answer)
            self._tab = await context.new_page()
        self._document = _numbered(page, style)
        self._folder = page.path.parent.resolve() if page.path else None
        await self._tab.goto(_ORIGIN)
        return self._tab

    async def _answer(self, route: Route) -> None:
        request = route.request
        with suppress(Error):  # The tab may have moved on.
            if request.url == _ORIGIN and request.is_navigation_request():
                await route.fulfill(
                    body=self._document,
                    content_type="text/html; charset=utf-8",
                    headers={"Content-Security-Policy": _POLICY},
                )
            elif (content := self._read_asset(request.url)) is not None:
                await route.fulfill(body=content, content_type=_media_type(route))
            else:
                await route.abort()

    def _read_asset(self, url: str) -> bytes | None:
        if self._folder is None or not url.startswith(_ORIGIN):
            return None
        with suppress(OSError, ValueError, RuntimeError):
            path = (self._folder / unquote(urlsplit(url).path).lstrip("/")).resolve()
            if path.is_relative_to(self._folder) and path.is_file():
                return path.read_bytes()
        return None


def _media_type(route: Route) -> str:
    """Saved assets often lack an extension. Chromium sniffs all but these two kinds."""
    if route.request.resource_type == "stylesheet":
        return "text/css"
    is_svg = urlsplit(route.request.url).path.lower().endswith(".svg")
    return "image/svg+xml" if is_svg else "application/octet-stream"


def _numbered(page: Page, style: str) -> bytes:
    """Serialise the page with a number on each element, and without what would lead away."""
    root = copy.deepcopy(page.root)
    for number, element in enumerate(root.iter()):
        element.set(_NUMBER, str(number))
    etree.strip_elements(root, "script", "noscript", "base", "meta", with_tail=False)
    for link in root.iter("link"):
        if "stylesheet" not in link.get("rel", "").lower():
            link.attrib.clear()
    etree.strip_attributes(root, "loading", "integrity", "crossorigin", "srcdoc", "autofocus")
    for frame in root.iter("iframe", "frame"):
        frame.attrib.pop("src", None)
    for image in root.iterfind(".//img[@src][@srcset]"):
        del image.attrib["srcset"]  # A browser saves only the file that src names.
    etree.SubElement(next(root.iter("head"), root), "style").text = (
        without_controls(page.styles).replace("</", r"<\/") + style
    )
    doctype = page.root.getroottree().docinfo.doctype  # Without one, layout is in quirks mode.
    return doctype.encode() + etree.tostring(root, method="html", encoding="utf-8")
