"""Finding Chromium and running it."""

from __future__ import annotations

import asyncio
import os
import shutil
import sys
import threading
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from schemafilter.errors import BrowserError
from schemafilter.pages.filenames import in_natural_order

if TYPE_CHECKING:
    from playwright.async_api import Browser, Page, Playwright, ViewportSize

T = TypeVar("T")

SETTING = "SCHEMAFILTER_CHROMIUM"
"""The environment variable that names the browser to use."""

VIEWPORT: ViewportSize = {"width": 1280, "height": 800}
"""A laptop's window, so that pages take their desktop layout."""

_FRUGAL = (
    "--disable-gpu",  # Without a graphics card it is emulated, which is slower than none.
    "--disable-software-rasterizer",
    # A full Chromium spends a second on toolbars that nobody sees. This replaces Playwright's
    # list, so the last two lines repeat what matters of it. Unknown names are ignored.
    "--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "WebUIReloadButton,SpareRendererForSitePerProcess,RenderDocument,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,PaintHolding,"
    "Translate,AimEnabled,LensOverlay,NetworkTimeServiceQuerying,PreconnectToSearch",
)
_HOW_TO_GET_ONE = f"Run 'playwright install chromium', or put its path in {SETTING}"
_COMMANDS = (
    "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome",
    "google-chrome-stable", "chrome", "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)  # fmt: skip
_PLAYWRIGHT_CACHES = ("~/.cache", "~/Library/Caches", "~/AppData/Local")
_PLAYWRIGHT_BUILDS = (
    "chromium_headless_shell-*/*/*headless?shell*",  # It starts much sooner than the full one.
    "chromium-*/*/chrome",
    "chromium-*/*/chrome.exe",
    "chromium-*/*/*.app/Contents/MacOS/*",
)
_CLOSING_SECONDS = 10
"""How long a browser gets to quit before it is left to its driver."""


def find_chromium() -> str | None:
    """Return the browser named in the setting, else Playwright's, else one on PATH."""
    return next(iter(_browsers()), None)


def require_chromium() -> None:
    if find_chromium() is None:
        named = os.environ.get(SETTING)
        problem = f"{named!r} is not a program" if named else "no Chromium was found"
        raise BrowserError(f"{problem}. {_HOW_TO_GET_ONE}")


async def launch(driver: Playwright, switches: Sequence[str] = ()) -> Browser:
    """Playwright's build may lack a library that the system's browser has, so each is tried."""
    from playwright.async_api import Error

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    failures = []
    for executable in _browsers():
        try:
            return await driver.chromium.launch(
                executable_path=executable,
                args=[*_FRUGAL, *switches],
                ignore_default_args=["--disable-popup-blocking"],
                chromium_sandbox=not is_root,
            )
        except Error as error:
            has_no_sandbox = "sandboxing failed" in str(error)
            cause = "its sandbox is not available" if has_no_sandbox else first_line(error)
            failures.append(f"{executable} did not start: {cause}")
    raise BrowserError(f"{'; '.join(failures)}. {_HOW_TO_GET_ONE}")


def _browsers() -> list[str]:
    named = os.environ.get(SETTING)
    commands = [os.path.expanduser(named)] if named else [*_playwright_builds(), *_COMMANDS]
    return list(dict.fromkeys(filter(None, map(shutil.which, commands))))


def _new_loop() -> asyncio.AbstractEventLoop:
    """Playwright starts a process, which the loops that Jupyter and Scrapy choose on Windows
    cannot."""
    if sys.platform == "win32":
        return asyncio.ProactorEventLoop()
    return asyncio.SelectorEventLoop()


def _playwright_builds() -> list[str]:
    """Look where Playwright installs browsers. Asking it would mean starting its driver."""
    folders = [Path(os.path.expanduser(cache), "ms-playwright") for cache in _PLAYWRIGHT_CACHES]
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        folders = [Path(chosen)]
    return [
        path
        for folder in folders
        for build in _PLAYWRIGHT_BUILDS
        for path in reversed(in_natural_order(map(str, folder.glob(build))))
    ]


async def close_tab(tab: Page) -> None:
    """Chromium never answers if it is asked to close a tab just as a new document arrives."""
    from playwright.async_api import Error

    with suppress(Error, TimeoutError):
        await asyncio.wait_for(tab.close(), _CLOSING_SECONDS)


def first_line(error: BaseException) -> str:
    """Return what a Playwright error says, without the call's name and log."""
    line = str(error).strip().partition("\n")[0]
    return line.partition(": ")[2] or line or type(error).__name__


class Chromium:
    """A running browser, driven from a thread of its own.

    Playwright needs an event loop, and the caller's thread may have one already (a notebook, a
    crawler) or want one later.
    """

    def __init__(self, switches: Sequence[str] = ()) -> None:
        require_chromium()
        self._driver: Playwright | None = None
        self._loop = _new_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="chromium", daemon=True)
        self._thread.start()
        try:
            self.browser = self.run(self._launch(switches))
        except BaseException:
            self.close()
            raise

    def run(self, work: Coroutine[Any, Any, T], seconds: float | None = None) -> T:
        """Wait for ``work`` on the browser's thread. Raise TimeoutError after ``seconds``."""
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result(seconds)
        finally:
            future.cancel()

    def close(self) -> None:
        if self._loop.is_closed():
            return
        with suppress(Exception):  # After Ctrl-C or a crash it is gone already.
            self.run(self._quit(), _CLOSING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _launch(self, switches: Sequence[str]) -> Browser:
        from playwright.async_api import async_playwright

        self._driver = await async_playwright().start()
        return await launch(self._driver, switches)

    async def _quit(self) -> None:
        if self._driver is not None:
            await self._driver.stop()  # The driver closes its browsers.
