"""A data table is a grid: a cell's column is its position."""

import io
import random

import pytest

import schemafilter
from sites import BOOKS, learn, one_go, records, shell

TOWNS = ["Alderton", "Birchby", "Cedarham", "Elmstead", "Firwick", "Hazeley", "Larchford", "Oakham"]


def row(*cells, tag="td"):
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def table(header, rows, caption=""):
    top = f"<caption>{caption}</caption>" * bool(caption) + row(*header, tag="th")
    return f"<table>{top}{''.join(r if isinstance(r, str) else row(*r) for r in rows)}</table>"


def census(start=0, count=5):
    return [(town, str(1900 + n), str(70 * n + 11)) for n, town in enumerate(TOWNS)][start:][:count]


def as_rows(found):
    return [tuple(record.values()) for record in found]


HEADER = ("Town", "Founded", "Homes")


def random_table(seed):
    chance = random.Random(seed)
    width, height = chance.randint(3, 9), chance.randint(4, 14)
    words = iter(chance.sample([a + b for a in TOWNS for b in ("x", "y", "z", "w")], 32))
    if chance.random() < 0.5:
        header = row(*(next(words) for _ in range(width)), tag="th")
    else:
        upper, lower, left = "", "", width
        while left:
            span = min(left, chance.randint(1 + (left == width), 3))
            shape = f'colspan="{span}"' if span > 1 else 'rowspan="2"'
            span -= span == width
            shape = shape.replace(str(width), str(span)) if span > 1 else 'rowspan="2"'
            upper += f"<th {shape}>{next(words)}</th>"
            lower += "".join(f"<th>{next(words)}</th>" for _ in range(span * (span > 1)))
            left -= span
        header = f"<tr>{upper}</tr><tr>{lower}</tr>"
    taken, body = set(), ""
    for y in range(height):
        cells = ""
        for x in (x for x in range(width) if (x, y) not in taken):
            wide = 1 + (chance.random() < 0.15 and x + 1 < width and (x + 1, y) not in taken)
            tall = min(chance.choice([1, 1, 1, 1, 1, 2, 3]), height - y)
            taken.update((x + i, y + j) for i in range(wide) for j in range(tall))
            text = chance.choice(
                [str(chance.randint(0, 999)), chance.choice(TOWNS), "" if x and y else "n"]
            )
            tag = "th" if not x and seed % 3 == 0 else "td"
            look = chance.choice(["", "left", "right zero"])
            cells += f'<{tag} colspan="{wide}" rowspan="{tall}" class="{look}">{text}</{tag}>'
        body += f"<tr>{cells}</tr>"
    if seed % 3 == 0 or chance.random() < 0.5:
        return f"<table><thead>{header}</thead><tbody>{body}</tbody></table>"
    return f"<table>{header}{body}</table>"


@pytest.mark.parametrize("seed", range(40))
def test_a_random_table_gives_the_grid_of_pandas(seed):
    import pandas

    html = random_table(seed)
    as_text = dict.fromkeys(range(pandas.read_html(io.StringIO(html))[0].shape[1]), str)
    (frame,) = pandas.read_html(io.StringIO(html), converters=as_text, keep_default_na=False)
    levels = (one if isinstance(one, tuple) else (one,) for one in frame.columns)
    names = ["_".join(dict.fromkeys(one)).lower() for one in levels]
    expected = [dict(zip(names, (v or None for v in one), strict=True)) for one in frame.values]
    found = one_go(shell(html))
    assert found == expected
    assert list(found[0]) == names


def test_a_saved_wrapper_fills_spans_that_it_has_not_seen(tmp_path):
    learn(shell(table(HEADER, census()))).save(tmp_path / "towns.json")
    rows = [
        '<tr><td>Yewby</td><td rowspan="2">1800</td><td>5<br>6</td></tr>',
        '<tr class="odd new"><th>Teakham</th><td>7<sup>b</sup></td></tr>',
        row(*HEADER, tag="th"),
        '<tr><td>Ashby</td><td colspan="2">unknown</td></tr>',
    ]
    found = records(schemafilter.Wrapper.load(tmp_path / "towns.json"), shell(table(HEADER, rows)))
    assert as_rows(found) == [
        ("Yewby", "1800", "5 6"), ("Teakham", "1800", "7"), ("Ashby", "unknown", "unknown"),
    ]  # fmt: skip


def test_columns_that_moved_are_followed_by_their_headers():
    wrapper = learn(shell(table(HEADER, census())))
    moved = [(homes, "x", town, year) for town, year, homes in census(3)]
    page = shell(table(("Homes", "Code", "Town", "Founded"), moved))
    assert as_rows(records(wrapper, page)) == census(3)


def test_a_table_with_other_headers_does_not_fit():
    wrapper = learn(shell(table(HEADER, census())))
    with pytest.raises(schemafilter.MisfitError):
        records(wrapper, shell(table(("Firm", "Fined", "Staff"), census(3))))


@pytest.mark.parametrize("other", [("Firm", "Fined", "Staff"), ("Town", "Founded", "Mills")])
@pytest.mark.parametrize(
    "around", ["{}", '<section><h2>Table</h2><div class="x">{}</div></section>']
)
def test_tables_with_different_headers_stay_apart(other, around):
    ours, theirs = table(HEADER, census(0, 8)), table(other, census(2, 3))
    wrapper = learn(shell(around.format(ours) + around.format(theirs)))
    for first, second in ((ours, theirs), (theirs, ours)):
        page = shell(around.format(first) + around.format(second))
        assert as_rows(records(wrapper, page)) == census(0, 8)


def test_a_second_table_is_offered_and_can_be_picked(caplog):
    second = table(("Mill", "Built", "Staff"), census(5))
    page = shell(f"<h2>Towns</h2>{table(HEADER, census(0, 5))}<h2>Mills</h2>{second}")
    with caplog.at_level("INFO", "schemafilter"):
        learn(page)
    assert "another table holds no records: 3 of" in caplog.text and "--region 2" in caplog.text
    assert one_go(page, region=2)[0] == {"mill": "Hazeley", "built": "1905", "staff": "361"}


def test_tables_with_the_same_headers_are_joined_with_their_caption():
    north, south = table(HEADER, census(0, 4), "North"), table(HEADER, census(4), "South")
    wrapper = learn(shell(f"{north}<p>And in the south:</p><div><div>{south}</div></div>"))
    assert wrapper.columns == ["town", "founded", "homes", "caption"]
    found = records(wrapper, shell(f"{south}<div><div>{north}</div></div>"))
    assert as_rows(found) == [(*one, "South") for one in census(4)] + [
        (*one, "North") for one in census(0, 4)
    ]


def test_a_heading_row_becomes_a_column_and_a_total_is_no_record():
    north, south = (f'<tr><td colspan="3">{name}</td></tr>' for name in ("North", "South"))
    total = '<tr><td colspan="2">Total</td><td>999</td></tr>'
    found = one_go(shell(table(HEADER, [north, *census(0, 3), south, *census(3, 3), total])))
    assert [one.pop("group") for one in found] == ["North"] * 3 + ["South"] * 3
    assert as_rows(found) == census(0, 6)


def test_new_headers_halfway_down_begin_another_table():
    rows = [*census(0, 6), row("Firm", "Fined", "Staff", tag="th"), *census(6)]
    assert as_rows(one_go(shell(table(HEADER, rows)))) == census(0, 6)


def test_a_table_of_figures_needs_no_header():
    rows = [(town, *(str(n * m % 7) for m in range(1, 9))) for n, town in enumerate(TOWNS, 1)]
    assert as_rows(one_go(shell(f"<table>{''.join(row(*one) for one in rows)}</table>"))) == rows


def test_elements_with_the_roles_of_a_table_are_one():
    def line(cells, role):
        return '<div role="row">' + "".join(f'<p role="{role}">{c}</p>' for c in cells) + "</div>"

    body = "".join(line(one, "cell") for one in census())
    page = shell(f'<div role="table">{line(HEADER, "columnheader")}<div>{body}</div></div>')
    assert one_go(page)[1] == {"town": "Birchby", "founded": "1901", "homes": "81"}


def test_a_column_of_signs_is_kept_under_its_header():
    rows = [(town, "✓" if n % 3 else "–", "#" + str(n)) for n, town in enumerate(TOWNS)]
    found = one_go(shell(table(("Town", "Market", "#"), rows)))
    assert (list(found[0]), as_rows(found)) == (["town", "market", "number"], rows)


def test_a_cell_with_a_structure_of_its_own_gives_several_fields():
    rows = [
        (f'<a href="/{n}">{title}</a><p class="author">{author}</p>', price)
        for n, (title, author, price) in enumerate(BOOKS)
    ]
    assert one_go(shell(table(("Book", "Price"), rows)))[0] == {
        "book": "Walden", "author": "Henry Thoreau", "price": "$4.50", "url": "/0",
    }  # fmt: skip


def test_a_column_that_is_empty_at_first_is_read_later():
    wrapper = learn(shell(table((*HEADER, "Notes"), [(*one, "") for one in census()])))
    found = records(wrapper, shell(table((*HEADER, "Notes"), [(*one, "New") for one in census(3)])))
    assert found[0] == {"town": "Elmstead", "founded": "1903", "homes": "221", "notes": "New"}


def test_a_notice_across_an_empty_table_is_no_record():
    notice = '<tr><td colspan="3">No results found</td></tr>'
    wrapper = learn(shell(table(HEADER, census())))
    assert records(wrapper, shell(table(HEADER, [notice]))) == []


def test_a_first_cell_that_spans_is_filled_without_a_header():
    rows = (
        f"<tr>{f'<td rowspan=3>Shelf {n}' * (n % 3 == 0)}<td>{title}<td>{author}</tr>"
        for n, (title, author, _) in enumerate(BOOKS)
    )
    found = one_go(shell(f"<table>{''.join(rows)}</table>"))
    assert set(found[4].values()) == {"Shelf 3", "Persuasion", "Jane Austen"}


def test_headers_keep_their_last_words_and_their_vowel_signs():
    header = ("पुस्तक", "Area of all land dry", "Area of all land wet")
    assert learn(shell(table(header, census()))).columns == [
        "पुस्तक", "area_of_all_land_dry", "area_of_all_land_wet",
    ]  # fmt: skip


def test_lines_stay_in_one_column():
    rows = [(town, f"{n} Mill Lane<br>{town} Green", "Open") for n, town in enumerate(TOWNS)]
    found = one_go(shell(table(("Shop", "Address", "State"), rows)))
    assert found[1]["address"] == "1 Mill Lane Birchby Green"


def test_spans_beyond_reason_are_not_filled():
    wide = '<tr><td colspan="1000" rowspan="0">x</td></tr>' * 300
    page = shell(table(HEADER, census()) + table(("A", "B"), [wide]))
    assert as_rows(records(learn(shell(table(HEADER, census()))), page)) == census()
