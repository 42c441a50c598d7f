"""What holds for any plain request."""

import time
from itertools import repeat

import pytest

from schemafilter import InputError
from schemafilter.browser.fetcher import Manners, fetching, site_of
from schemafilter.crawling.cookies import read_cookies


@pytest.fixture(scope="module")
def get(tmp_path_factory):
    file = tmp_path_factory.mktemp("cookies") / "cookies.txt"
    lines = ["localhost\tFALSE\t/\tFALSE\t0\ta\t1", "localhost\tFALSE\t/\tFALSE\t9\texpired\t2"]
    file.write_text("\n".join(["# Netscape HTTP Cookie File", *lines]), "utf-16")
    manners = Manners(0, 3, 3, ["127.0.0.1"], read_cookies(file), page_bytes=10_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        with fetching(manners) as fetch:
            yield lambda url: fetch(url, None).result()


def test_a_site_is_its_host_and_port_whatever_the_scheme():
    assert site_of("http://shop.example/a") == site_of("https://WWW.shop.example:443/b")
    assert site_of("http://bücher.example/") == site_of("http://xn--bcher-kva.example/")
    assert site_of("http://shop.example/") != site_of("http://ads.shop.example/")
    assert site_of("http://shop.example/") != site_of("http://shop.example:8080/")


def test_only_web_addresses_are_opened(get, server, tmp_path):
    (page := tmp_path / "page.html").write_text("<p>a")
    for url in ("shop.example", page.as_uri(), "http://127.0.0.1:port/"):
        assert get(url).problem == "it is not a valid http:// or https:// address"
    assert get(server.serve("/a", status=302, Location=page.as_uri())).problem == "HTTP 302 Found"


def test_a_failing_robots_txt_allows_nothing(get, server):
    server.serve("/robots.txt", status=500)
    assert "gives HTTP 500" in get(server.serve("/a", "<p>a")).problem
    assert set(server.paths) == {"/robots.txt"}


def test_a_long_retry_after_closes_the_site(get, server):
    assert "503" in get(server.serve("/b", status=503, **{"Retry-After": "3600"})).problem
    assert "asked for a pause" in get(server.serve("/c", "<p>a")).problem
    assert server.paths == ["/robots.txt", "/b"]


def test_a_page_that_never_ends_fails_by_its_size_or_its_time(get, server):
    assert "larger than 10,000 bytes" in get(server.serve("/flood", repeat(b"<p>a" * 99))).problem
    drip = (time.sleep(0.1) or b"<p>a" for _ in repeat(None))
    assert get(server.serve("/drip", drip)).problem == "timed out after 3 s waiting for it to load"


def test_a_cookie_does_not_follow_a_redirect_to_another_host(get, server, other_site):
    url = server.serve("/a", status=302, Location=other_site.serve("/b", "<p>a"))
    assert get(url.replace("127.0.0.1", "localhost")).data == b"<p>a"
    assert (server.headers["/a"]["Cookie"], other_site.headers["/b"]["Cookie"]) == ("a=1", None)


def test_a_bad_cookie_file_is_named_without_its_content(tmp_path):
    (tmp_path / "cookies.txt").write_text("# Cookies\nlogin=secret\n")
    with pytest.raises(InputError, match="line 2 is not one of a cookies") as error:
        read_cookies(tmp_path / "cookies.txt")
    assert "secret" not in str(error.value)


def test_robots_txt_goes_through_the_proxy_as_the_pages_do(server, other_site, monkeypatch):
    robots, page = other_site.url("/robots.txt"), other_site.url("/a")
    server.serve(page, "<p>By proxy")
    monkeypatch.setenv("http_proxy", server.url(""))
    monkeypatch.setenv("no_proxy", "")
    with fetching(Manners(delay=0)) as fetch:
        assert fetch(page, None).result().data == b"<p>By proxy"
    assert (server.paths, other_site.connections) == ([robots, page], 0)
