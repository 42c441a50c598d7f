"""The passes over the trees that the default extractor induces from whole pages."""

import pytest

import schemafilter
from schemafilter.testing import check_plugin
from trees import BOOKS, books

THIRDS = (0, 4, 8)


@pytest.fixture
def extract(registry):
    """Learn from two pages, and return the values of the third one's records."""

    def extract(render, passes=None):
        *seen, unseen = (schemafilter.parse_page(render(n), name=f"{n}.html") for n in THIRDS)
        wrapper = schemafilter.learn(
            seen, passes=passes, visual="off", records="list", registry=registry
        )
        return [set(record.values()) for record in wrapper.extract(unseen)]

    return extract


def holds_the_books(records):
    return len(records) == 4 and all(map(set.issuperset, records, BOOKS[8:]))


def test_an_advert_stays_out_of_the_records(extract):
    advert = (
        '<li class="book promo"><h3><a href="/club">Join our book club and get free delivery</a>'
        '</h3><p class="terms">Offer ends soon. Terms and conditions apply, see inside.</p>'
        '<img src="/ad.png"></li>'
    )
    assert holds_the_books(extract(lambda n: f"<ul>{books(n, n + 2)}{advert}{books(n + 2, n + 4)}"))


def test_a_header_row_stays_out_of_the_records(extract):
    def table(start):
        rows = [("Title", "Author", "Price"), *BOOKS[start : start + 4]]
        return "<table>" + "".join("<tr><td>{}<td>{}<td>{}</tr>".format(*row) for row in rows)

    assert holds_the_books(extract(table))


def test_a_list_in_two_containers_is_joined(extract):
    def sections(n):
        return (
            f'<div id="top"><ul>{books(n, n + 2)}</ul></div><p>Order by noon</p>'
            f'<section id="more"><ul>{books(n + 2, n + 4)}</ul></section>'
        )

    assert holds_the_books(extract(sections))


def test_the_plugins_pass_the_conformance_checks():
    import schemafilter_features
    import schemafilter_filtration

    check_plugin(schemafilter_features)
    check_plugin(schemafilter_filtration)
