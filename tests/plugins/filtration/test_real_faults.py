"""The kinds of fault that plain extractors make, which the fitted model has to know."""

import pytest

import schemafilter
from schemafilter import Feature, hookimpl
from trees import a_type, books, each, save_tree

MEETINGS = [
    ("9 January 2024", "Budget committee", "Town hall"),
    ("23 January 2024", "Parks and gardens", "Old library"),
    ("6 February 2024", "Full council", "Town hall"),
    ("20 February 2024", "Harbour board", "Customs house"),
    ("5 March 2024", "Planning committee", "Town hall"),
]


@pytest.fixture
def sizes(tmp_path, registry):
    """Clean a tree of one page, and return how many instances each of its types has."""

    def sizes(html, *types, registry=registry):
        tree = save_tree(tmp_path, [html], *types)
        cleaning = schemafilter.clean(tree, visual="off", registry=registry)
        return [len(child.instances) for child in cleaning.source.root.children]

    return sizes


def siblings(xpath, count, name="items"):
    return a_type(name, "set", each(xpath, range(1, count + 1)))


def test_a_header_in_the_markup_of_the_rows_is_split_off(sizes):
    rows = [("Date", "Meeting", "Place"), *MEETINGS]
    html = "<table>" + "".join("<tr><td>{}<td>{}<td>{}</tr>".format(*row) for row in rows)
    assert sizes(html, siblings("//tr", 6)) == [1, 5]


def test_headings_and_a_pager_among_the_records_are_split_off(sizes):
    pager = "<li class=pages><a href=?p=1>1</a> <a href=?p=2>2</a> <a href=?p=2>Next</a></li>"
    month = "<li class=month>{} 2024</li>".format
    html = f"<ul>{month('May')}{books(0, 3)}{month('June')}{books(3, 6)}{pager}</ul>"
    assert sizes(html, siblings("//li", 9)) == [2, 6, 1]


def test_short_records_under_several_headings_are_one_list(sizes):
    items = [
        f"<li><a href=/m/{n}>{name}</a>, {day}</li>" for n, (day, name, _) in enumerate(MEETINGS)
    ]
    html = (
        f"<h2>Winter</h2><ul>{''.join(items[:3])}</ul><h2>Spring</h2><ul>{''.join(items[3:])}</ul>"
    )
    lists = siblings("//ul[1]/li", 3, "winter"), siblings("//ul[2]/li", 2, "spring")
    assert sizes(html, *lists) == [5]


def test_a_featured_record_stays_in_its_list(sizes):
    featured = books(0, 1).replace("<h3>", "<span class=badge>Staff pick</span><h3>")
    assert sizes(f"<ul>{featured}{books(1, 7)}</ul>", siblings("//li", 7)) == [7]


@pytest.mark.parametrize("of", ["value", "subtree"])
def test_a_plugins_feature_takes_part_without_a_refit(sizes, of):
    class Plugin:
        @hookimpl
        def register_features(self):
            def is_walden(subject):
                return float("Walden" in getattr(subject, "text", subject))

            return [Feature("is_walden", is_walden, of, spread=0.05, weight=2)]

    html, items = f"<ul>{books(0, 5)}</ul>", siblings("//li", 5)
    assert sizes(html, items) == [5]
    assert sizes(html, items, registry=schemafilter.load_plugins([Plugin()])) == [1, 4]
