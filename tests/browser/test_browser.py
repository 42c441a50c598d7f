import asyncio
import logging
import struct
import subprocess
import sys
from contextlib import closing

import pytest

from loopback import Server
from schemafilter import Box, BrowserError, parse_page
from schemafilter.browser import boxes as browser
from schemafilter.browser.boxes import add_boxes, close_browser, find_chromium, screenshot
from schemafilter.browser.chromium import Chromium
from schemafilter.pages.load import load_page
from schemafilter.plugin.inputs import find_pages

FLUSH = "<!DOCTYPE html><style>body { margin: 0 } div { height: 10px }</style>"


def saved(folder, html):
    folder.mkdir(exist_ok=True)
    (folder / "page.html").write_text(FLUSH + html, encoding="utf-8")
    return load_page(next(find_pages([folder / "page.html"])))


def box_of(page, name):
    return page.boxes[page.root.find(f".//*[@id='{name}']")]


@pytest.mark.browser
def test_boxes_follow_the_style_sheets_and_images_beside_the_page(tmp_path):
    (assets := tmp_path / "é page_files").mkdir()
    (assets / "css").write_text("#a { margin-left: 30px; width: 200px; height: 2000px }")
    (assets / "i.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="7" height="9"/>')
    page = saved(
        tmp_path,
        '<base href="http://127.0.0.1:9/"><link rel=stylesheet href="./é page_files/css">'
        '<div id=a></div><img id=b style="display: block" loading=lazy src="é page_files/i.svg">',
    )
    assert add_boxes([page], "on") is True
    assert box_of(page, "a") == Box(30, 0, 200, 2000)
    assert box_of(page, "b") == Box(0, 2000, 7, 9)
    assert page.boxes[page.root] == Box(0, 0, 1280, 2009)
    assert struct.unpack(">II", screenshot(page)[16:24]) == (1280, 2009)


@pytest.mark.browser
def test_no_script_runs_and_no_file_outside_the_folder_is_read(tmp_path):
    (outside := tmp_path / "out.css").write_text("#a { height: 99px }")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/link.css").symlink_to(outside)
    ways = ["../out.css", "..%2Fout.css", "link.css", outside, outside.as_uri()]
    page = saved(
        tmp_path / "site",
        "".join(f'<link rel=stylesheet href="{way}">' for way in ways)
        + "<div id=a></div><script>a.style.height = '50px'</script>"
        + "<img src=none onerror=\"a.style.height = '50px'\">",
    )
    add_boxes([page], "on")
    assert box_of(page, "a").height == 10


@pytest.mark.browser
def test_a_saved_page_makes_no_request(tmp_path):
    with Server() as server:
        url = server.serve("/x")
        page = saved(
            tmp_path,
            f'<meta http-equiv=refresh content="0; url={url}"><link rel=preconnect href={url}>'
            f"<link rel=prefetch href={url}><link rel=stylesheet href={url}>"
            f"<style>@import url({url}); div {{ background: url({url}) }}</style><div id=a></div>"
            f"<img src={url}><iframe src={url}></iframe><object data={url}></object>"
            f"<video src={url} autoplay></video><script src={url}></script>",
        )
        add_boxes([page], "on")
        screenshot(page)
        assert box_of(page, "a").height == 10
        assert server.connections == 0


@pytest.mark.browser
def test_a_page_that_times_out_loses_only_its_boxes(monkeypatch, caplog):
    before, late, after = (parse_page(FLUSH + "<div id=a>", name=name) for name in "abc")
    add_boxes([before], "on")
    running = browser._renderer
    with monkeypatch.context() as patch:
        patch.setattr(browser, "PAGE_SECONDS", 0.001)
        assert add_boxes([late], "on") is False
    add_boxes([after], "on")
    assert caplog.messages == [
        "b: the browser could not draw it (it timed out), so it has no boxes"
    ]
    assert box_of(after, "a") == box_of(before, "a") == Box(0, 0, 1280, 10)
    assert browser._renderer is running


@pytest.mark.browser
def test_it_works_inside_a_running_event_loop():
    async def notebook_cell():
        return add_boxes([parse_page("<p>a")], "on")

    assert asyncio.run(notebook_cell()) is True


def test_without_a_browser_auto_says_so_once_and_on_fails(monkeypatch, caplog, tmp_path):
    close_browser()
    monkeypatch.setenv("SCHEMAFILTER_CHROMIUM", str(tmp_path / "none"))
    caplog.set_level(logging.INFO, "schemafilter")
    assert find_chromium() is None
    assert [add_boxes([parse_page("<p>a")], "auto") for _ in range(2)] == [False, False]
    assert ["playwright install chromium" in message for message in caplog.messages] == [True]
    with pytest.raises(BrowserError, match="none' is not a program"):
        add_boxes([parse_page("<p>a")], "on")


def test_playwrights_newest_browser_is_preferred(monkeypatch, tmp_path):
    for build in (999, 1100):
        path = tmp_path / f"chromium_headless_shell-{build}/chrome-linux/headless_shell"
        path.parent.mkdir(parents=True)
        path.touch(0o755)
    monkeypatch.delenv("SCHEMAFILTER_CHROMIUM", raising=False)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    assert find_chromium() == str(path)


def test_off_imports_no_playwright():
    code = (
        "import sys; from schemafilter.browser.boxes import add_boxes; "
        "print(add_boxes([], 'off'), 'playwright' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False False\n"


@pytest.mark.browser
@pytest.mark.skipif(sys.platform != "linux", reason="it lays out Playwright's folder for Linux")
def test_the_installed_browser_is_tried_when_playwrights_does_not_start(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    (folder / "chromium").symlink_to(find_chromium())
    (broken := tmp_path / "chromium-1/chrome-linux/chrome").parent.mkdir(parents=True)
    broken.write_text("#!/bin/sh\nexit 127\n")
    broken.chmod(0o755)
    monkeypatch.delenv("SCHEMAFILTER_CHROMIUM", raising=False)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(folder), prepend=":")
    assert find_chromium() == str(broken)
    with closing(Chromium()) as chromium:
        assert chromium.browser.is_connected()


@pytest.mark.browser
def test_a_policy_whose_loops_start_no_process_does_not_stop_the_browser():
    """Jupyter and Scrapy set such a policy on Windows."""
    code = """if True:
        import asyncio
        from schemafilter.browser.chromium import Chromium

        class Policy(asyncio.DefaultEventLoopPolicy):
            def new_event_loop(self):
                return asyncio.selector_events.BaseSelectorEventLoop()

        asyncio.set_event_loop_policy(Policy())
        chromium = Chromium()
        print(chromium.browser.is_connected())
        chromium.close()
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"
