import gzip

import pytest

from schemafilter import InputError, Limits, PageError, parse_page
from schemafilter.pages.load import PageSource, load_page


def nested(depth):
    return "<div>" * (depth - 2) + "end"  # html and body are two of the levels.


@pytest.mark.parametrize("limit", [10, 255, 256, 257, 512, 2000])
def test_a_page_at_the_depth_limit_is_whole_and_a_deeper_one_is_refused(limit):
    assert parse_page(nested(limit), limits=Limits(depth=limit)).body.text == "end"
    with pytest.raises(PageError, match=f"more than {limit:,} deep. To read it, raise --max-depth"):
        parse_page(nested(limit + 1), limits=Limits(depth=limit))


@pytest.mark.parametrize("opening", ["<div></x>", "<b>"])
def test_a_bottomless_page_is_refused(opening):
    with pytest.raises(PageError, match="512 deep"):
        parse_page(opening * 200_000)


def test_too_many_elements_are_refused():
    assert parse_page("<p>a</p>" * 10, limits=Limits(elements=10)).body.text.count("a") == 10
    with pytest.raises(PageError, match="more than 10 elements"):
        parse_page("<p>a</p>" * 11, limits=Limits(elements=10))


def test_a_large_file_is_refused(tmp_path):
    (path := tmp_path / "big.html").write_text("<p>" + "a" * 98)
    with pytest.raises(PageError, match=r"big\.html: it is larger than 100 bytes"):
        load_page(PageSource("big.html", path), limits=Limits(page_bytes=100))


def test_a_page_that_unpacks_to_too_much_is_refused():
    source = PageSource("a.gz", data=gzip.compress(b"<p>" + b"a" * 10_000))
    with pytest.raises(PageError, match="unpacks to more than 1,000 bytes"):
        load_page(source, limits=Limits(unpacked_bytes=1000))


def test_text_and_attributes_past_libxml2s_own_limit_are_kept():
    long = "a" * 10_500_000
    first, second = parse_page(f'<p title="{long}">{long}</p><p>end').body.children
    assert (len(first.get("title")), len(first.text), second.text) == (len(long), len(long), "end")


@pytest.mark.parametrize("limit", [{"depth": 2001}, {"elements": 0}])
def test_an_impossible_limit_is_an_error(limit):
    with pytest.raises(InputError, match="the limit"):
        Limits(**limit)
