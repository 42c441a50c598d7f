"""Boxes and pictures of pages, from one browser that lasts as long as the process."""

from __future__ import annotations

import atexit
import logging
import threading
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from schemafilter.errors import BrowserError, PageError, unknown_name
from schemafilter.pages.page import Page

if TYPE_CHECKING:
    from schemafilter.browser.render import Renderer

T = TypeVar("T")

VISUAL_MODES = ("auto", "on", "off")

PAGE_SECONDS = 20.0
"""A page that takes longer to draw counts as hanging. Real ones take about a second at most."""

log = logging.getLogger("schemafilter")

_renderer: Renderer | None = None
_one_at_a_time = threading.RLock()


def find_chromium() -> str | None:
    """Return the path of the browser that would be used, if there is one."""
    from schemafilter.browser import chromium

    return chromium.find_chromium()


def add_boxes(pages: Iterable[Page], visual: str = "auto") -> bool:
    """Fill in the ``boxes`` of pages that have none, and say whether any page has them now.

    Without a browser, "on" raises BrowserError, and "auto" says once how to get one.
    """
    if visual not in VISUAL_MODES:
        raise unknown_name("visual mode", visual, VISUAL_MODES)
    if visual == "off":
        return False
    pages = list(pages)
    try:
        for page in pages:
            try:
                if not page.boxes:
                    page.boxes, page.computed = _draw(page, lambda renderer: renderer.boxes)
            except PageError as error:
                log.warning("%s, so it has no boxes", error)
    except BrowserError as error:
        if visual == "on":
            raise
        _say_once(f"Going on without a browser's boxes: {error}.")
    return any(page.boxes for page in pages)


def screenshot(page: Page) -> bytes:
    """Return a PNG of the page, one pixel to a unit of ``page.boxes``, from its top left corner.

    A very long page is cut off at the bottom. Raises BrowserError without a browser, and
    PageError if the page cannot be drawn.
    """
    return _draw(page, lambda renderer: renderer.screenshot)


@atexit.register
def close_browser() -> None:
    """Quit the browser now. Another starts if one is needed again."""
    global _renderer
    renderer, _renderer = _renderer, None
    if renderer is not None:
        renderer.chromium.close()


@cache
def _say_once(message: str) -> None:
    log.info(message)


def _draw(page: Page, job: Callable[[Renderer], Callable[[Page], Coroutine[Any, Any, T]]]) -> T:
    from playwright.async_api import Error

    from schemafilter.browser.chromium import first_line

    with _one_at_a_time:
        renderer = _running_renderer()
        try:
            return renderer.chromium.run(job(renderer)(page), PAGE_SECONDS)
        except (TimeoutError, Error) as error:
            with suppress(TimeoutError, Error):
                renderer.chromium.run(renderer.drop_tab(), PAGE_SECONDS)
            cause = first_line(error) if isinstance(error, Error) else "it timed out"
            raise PageError(page.name, f"the browser could not draw it ({cause})") from error


def _running_renderer() -> Renderer:
    from schemafilter.browser.render import Renderer

    global _renderer
    if _renderer is None or not _renderer.chromium.browser.is_connected():
        close_browser()
        _renderer = Renderer()
    return _renderer
