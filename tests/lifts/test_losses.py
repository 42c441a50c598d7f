"""A lift loses nothing, whatever is learned from the page afterwards."""

import pytest

from schemafilter import parse_page
from schemafilter.learning.lifting import Lifting
from schemafilter.pages.ending import unclosed_in
from schemafilter.pages.nodes import BODY, DOUBT

PROSE = "This sentence goes on for long enough to be a paragraph of an article, and then it ends."


@pytest.fixture
def lift(registry):
    def lifted(html):
        lifting = Lifting([parse_page(html)], registry)
        lifting.lift_all()
        return lifting

    return lifted


def grid_rows(lifting):
    return [node for node in lifting.pages[0].order if node.is_grid_row]


def cells(lifting):
    return [[cell.text for cell in row.children] for row in grid_rows(lifting)]


def row(*texts, tag="td"):
    return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"


def table(*rows):
    return f"<table>{row('Driver', 'Team', 'Laps', tag='th')}{''.join(rows)}</table>"


DRIVERS = row("Ann", "Red", 60), row("Bo", "Blue", 61), row("Cy", "Green", 62)


@pytest.mark.parametrize(
    ("name", "laps", "count"),
    [("Summit Racing", 12, 4), ("TotalEnergies", 9, 4), ("Total:", 9, 3), ("Yhteensä", 183, 3)],
)
def test_a_last_row_is_a_total_only_if_it_says_so_or_adds_up(lift, name, laps, count):
    assert len(cells(lift(table(*DRIVERS, f"<tr><td colspan=2>{name}<td>{laps}")))) == count


def test_a_record_that_is_set_in_header_cells_is_a_record(lift):
    rows = row("Ann", "Red", "out"), row("Bo", "Blue", "won", tag="th"), row("Cy", "Tan", "out")
    assert [texts[0] for texts in cells(lift(table(*rows)))] == ["Ann", "Bo", "Cy"]


def test_a_record_with_only_its_own_header_is_no_part_of_the_tables(lift):
    first = grid_rows(lift(table("<tr><th>Zed<td><td>", *DRIVERS)))[0].children[0]
    assert (first.header, first.text) == ("Driver", "Zed")


def test_a_row_that_lacks_a_cell_in_the_middle_is_doubted(lift):
    rows = grid_rows(lift(table(*DRIVERS, row("Di", 63), row("Ed", "Tan"))))
    assert [node.get(DOUBT) is not None for node in rows] == [False] * 3 + [True, False]


def aria(*rows):
    def line(role, texts):
        spans = (f"<i role={role} aria-colindex={n}>{t}</i>" for n, t in enumerate(texts, 4) if t)
        return f"<div role=row>{''.join(spans)}</div>"

    body = "".join(line("gridcell", texts) for texts in rows)
    return f"<div role=grid>{line('columnheader', ['Driver', 'Team', 'Laps'])}{body}</div>"


def test_a_grid_cell_stands_in_the_column_that_it_names(lift):
    rows = [["Ann", "Red", "60"], ["Bo", "", "61"]]
    lifting = lift(aria(*rows))
    assert cells(lifting) == rows
    assert unclosed_in(lifting.pages[0]) == []


def test_a_second_table_with_the_same_words_is_no_copy(lift):
    def side(name, laps):
        rows = (row(*texts) for texts in zip("ABCD", "WXYZ", laps, strict=True))
        return f"<div id={name}><h2>{name}</h2>{table(*rows)}</div>"

    lifting = lift(side("home", [1, 2, 3, 4]) + side("away", [1, 2, 4, 3]))
    assert [texts[2] for texts in cells(lifting)] == list("12341243")
    assert lifting.places(grid_rows(lifting)) == ["schemafilter-caption"]


@pytest.mark.parametrize("tag", ["td", "th"])
def test_nested_tables_with_spans_do_not_multiply(lift, tag):
    html = "x"
    for _ in range(9):
        html = table(f"<tr><{tag} colspan=2>{html}</{tag}><{tag}>y</{tag}></tr>", *DRIVERS * 2)
    root = lift(html).pages[0].root
    assert sum(map(len, root.itertext())) < 10 * len(html)
    assert len(list(root.iter("table"))) <= 9


@pytest.mark.parametrize("ending", ["", "</i>"])
def test_posts_that_are_only_in_noscript_are_read(lift, ending):
    posts = "".join(f"<div class=post><b>User {n}</b><p>{PROSE}</div>" for n in range(6))
    page = f"<body><noscript>{posts}</noscript><noscript>Switch it on</noscript>{{}}{ending}"
    text = lift(page.format("Loading")).pages[0].body.text
    assert (text.count(PROSE), "Switch" in text) == (6, False)
    assert "User" not in lift(page.format(PROSE * 9)).pages[0].body.text


def test_an_articles_body_leaves_every_element_as_it_was(lift):
    story = f"<p>{PROSE}</p><aside><p>Subscribe.</p></aside><div>{PROSE}</div><h2>End</h2>"
    lifting = lift(f"<h1>Walden</h1><div class=story><p class=by>Ann</p>{story}<p>{PROSE}</div>")
    before = parse_page(lifting.saved[0].markup).body.text
    (holder,) = lifting.bodies()
    assert holder.get(BODY) == f"{PROSE} {PROSE} End {PROSE}"
    assert lifting.pages[0].body.text == before


def test_an_attribute_with_braces_is_dropped():
    (item,) = parse_page('<p {x} {{y}}="1" {z @click=a class=b>c').body.children
    assert dict(item.element.attrib) == {"@click": "a", "class": "b"}
