"""An example is a constraint: it settles what it speaks of, and nothing else changes."""

import csv
import shlex
from pathlib import Path

import pytest

import schemafilter
from sites import BOOKS, listing, one_go, shell

SITES = Path(__file__).parent.parent.parent / "fixtures/sites"
POSTS = [
    ("Why ferns outlive us", "Mira Dalton", "3", "May", "12 min"),
    ("A year of sourdough", "Owen Reyes", "14", "June", "7 min"),
    ("Mending a slate roof", "Priya Hale", "25", "July", "9 min"),
    ("The quiet tram line", "Jon Okafor", "6", "August", "21 min"),
]
BLOG = shell(
    "<h1>Essays</h1>"
    + "".join(
        f'<article><i class="d">{day}</i><h2><a href="/p/{day}">{title}</a></h2>'
        f'<i class="m">{month}</i>'
        f"<p>Words of {who} ~ {length} to read</p><time>{day} {month} 2024</time></article>"
        for title, who, day, month, length in POSTS
    ),
    '<link rel="canonical" href="https://essays.example/">',
)


def column(records, name):
    return [record[name] for record in records]


@pytest.mark.parametrize("site", sorted(SITES.iterdir()), ids=lambda site: site.name)
def test_an_example_that_agrees_changes_nothing(site, registry):
    before = schemafilter.extract(site, visual="off", registry=registry)
    told = {k: v for k, v in before[-1].items() if k[0] != "_" and isinstance(v, str)}
    for example in (told, dict([told.popitem()])):
        after = schemafilter.extract(site, visual="off", registry=registry, examples=example)
        assert [list(row.items()) for row in after] == [list(row.items()) for row in before]


def test_an_example_renames_its_column_and_leaves_the_others():
    first = one_go(listing(BOOKS), examples={"writer": BOOKS[2][1].upper()})[0]
    assert first == {"title": "Walden", "price": "$4.50", "writer": "Henry Thoreau"}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Owen Reyes", [post[1] for post in POSTS]),
        ("7 min", [post[4] for post in POSTS]),
        ("14 June", [f"{post[2]} {post[3]}" for post in POSTS]),
        ("2024-06-14", [f"{post[2]} {post[3]} 2024" for post in POSTS]),
        ("https://essays.example/p/14", [f"https://essays.example/p/{post[2]}" for post in POSTS]),
    ],
)
def test_a_value_is_found_as_a_person_would_copy_it(value, expected):
    found = column(one_go(BLOG, examples={"mine": value}, fields="title,mine"), "mine")
    assert found == expected


def test_texts_that_stand_apart_are_joined():
    page = BLOG.replace("<time>", "<time hidden>").replace(" 2024</time>", "</time>")
    page = "".join(part.partition("</time>")[2] or part for part in page.split("<time hidden>"))
    found = one_go(page, examples={"day": "14 June"})
    assert column(found, "day") == ["3 May", "14 June", "25 July", "6 August"]


def test_a_value_that_is_not_there_is_named_and_costs_no_other_column():
    with schemafilter.doubts_raised() as doubts:
        found = one_go(BLOG, examples={"who": "Owen Reyes", "title": "A yaer of rye"})
    assert column(found, "who") == [post[1] for post in POSTS]
    assert column(found, "title") == [post[0] for post in POSTS]
    [doubt] = doubts
    assert doubt.field == "title" and "Nearest: 'A year of sourdough'" in str(doubt)


def test_an_example_of_a_rare_field_drops_no_record():
    def render(title, author, price):
        signed = f'<a href="/signed/{author[:3]}">Signed</a>' * (len(title) % 3 == 0)
        return f"<li><h2>{title}</h2><b>{price}</b> {signed}</li>"

    author = next(author for title, author, _ in BOOKS if len(title) % 3 == 0)
    found = one_go(
        listing(BOOKS, render), examples={"copy_url": f"/signed/{author[:3]}"}, fields="copy_url"
    )
    assert [bool(url) for url in column(found, "copy_url")] == [len(t) % 3 == 0 for t, *_ in BOOKS]


def test_a_value_from_another_list_picks_that_list():
    shops = "".join(
        f"<tr><td>{town}<td>555-01{n}3" for n, town in enumerate(["Leeds", "York", "Bath"])
    )
    page = listing(BOOKS, around=f"<h1>Books</h1><ul>{{}}</ul><table>{shops}</table>")
    assert column(one_go(page, examples={"town": "York"}), "town") == ["Leeds", "York", "Bath"]


def flat(name, *counts):
    rows = zip(("Bedrooms", "Bathrooms", "Parking"), counts, strict=True)
    facts = "".join(f"<li><span>{label}</span> <b>{count}</b></li>" for label, count in rows)
    return f"<title>{name}</title><h1>{name}</h1><p>$910,000</p><ul>{facts}</ul>"


def test_an_example_keeps_a_page_one_record_and_a_value_one_value():
    found = one_go(flat("Villa", 6, 5, 2), fields="name,bathrooms", examples={"bathrooms": "5"})
    assert found == [{"name": "Villa", "bathrooms": "5"}]


def test_an_example_steers_only_the_site_that_it_is_from(tmp_path):
    other = flat("Loft", 2, 1, 5).replace("ul>", "table>").replace("<li><span>", "<tr><th>")
    (tmp_path / "a.html").write_text(flat("Villa", 6, 5, 2))
    (tmp_path / "b.html").write_text(other.replace("</span> <b>", "<td>").replace("<p>", "<div>"))
    found = schemafilter.extract(
        tmp_path, fields="name,bathrooms", examples={"bathrooms": "5"}, records="page"
    )
    assert column(found, "bathrooms") == ["5", "1"]


def test_a_mended_spreadsheet_gives_its_columns_under_its_names(tmp_path, run):
    run("extract", SITES / "bookshop", "-o", "books.csv")
    with open(tmp_path / "books.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with open(tmp_path / "fixes.csv", "w", encoding="cp1252", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow(["Year", "Book title", "authors", "price"])
        writer.writerows([row["published"], row["title"], row["authors"], ""] for row in rows[1:4])
    done = run(
        "extract", SITES / "bookshop", "--examples", "fixes.csv", "--format", "csv", "--strict"
    )
    table = list(csv.reader(done.stdout.splitlines()))
    assert (done.returncode, table[0]) == (0, ["_page", "Year", "Book title", "authors", "price"])
    assert [row[1:] for row in table[1:]] == [
        [row[name] for name in ("published", "title", "authors", "price")] for row in rows
    ]


def test_rows_that_contradict_each_other_are_named(tmp_path):
    rows = [
        f"{BOOKS[0][0]},{BOOKS[0][1]}",
        f"{BOOKS[1][0]},{BOOKS[1][1]}",
        f"{BOOKS[2][0]},{BOOKS[2][2]}",
    ]
    (tmp_path / "fixes.csv").write_text("\n".join(["title,extra", *rows]))
    with schemafilter.doubts_raised() as doubts:
        found = one_go(listing(BOOKS), examples=tmp_path / "fixes.csv")
    assert column(found, "extra") == [author for _, author, _ in BOOKS]
    [doubt] = map(str, doubts)
    assert "row 4 and" in doubt and "row 2 contradict" in doubt


def test_a_wrapper_keeps_its_examples(tmp_path):
    schemafilter.learn(html=BLOG, examples={"who": "Owen Reyes"}, output=tmp_path / "w.json")
    assert schemafilter.Wrapper.load(tmp_path / "w.json").data.learned.examples == [
        {"who": "Owen Reyes"}
    ]


TWO_LISTS = shell(
    "<ul>{}</ul><div>{}</div>".format(
        "".join("<li><h3>{}</h3><i>{}</i> <b>{}</b></li>".format(*book) for book in BOOKS[:6]),
        "".join("<div><h3>{}</h3><u>{}</u> <em>{}</em></div>".format(*book) for book in BOOKS[6:]),
    )
)
CROWDED = [
    shell(
        f"<h1>{title}</h1>"
        + "".join(
            f'<{a}-{b} class="{a}{b}x">{b}{title}{a}</{a}-{b}>' for a in "bcdfghk" for b in "aeiouy"
        )
    )
    for title, *_ in BOOKS[:3]
]
BIRD = """<html><head><title>Red kite</title></head><body><h1>Red kite</h1>
<dl><dt>Wingspan</dt><dd>175 cm</dd><dt>Clutch size</dt><dd>2 eggs</dd></dl>
<p><b>Diet:</b> carrion and worms<br><b>First described:</b> 1758</p>
<h2>Threats</h2><ul><li>Poisoned bait</li><li>Wind turbines</li><li>Egg thieves</li></ul>
</body></html>"""


@pytest.mark.parametrize(
    ("pages", "options"),
    [([TWO_LISTS], []), (CROWDED, []), ([BIRD], ["--fields", "diet,eggs"])],
)
@pytest.mark.parametrize("command", ["extract", "learn"])
def test_a_remedy_works_when_it_is_pasted(tmp_path, run, command, pages, options):
    for number, page in enumerate(pages):
        (tmp_path / f"{number}.html").write_text(page, "utf-8")
    words = [command, ".", "-o", "out.json", *options]
    doubts = [line for line in run(*words).stderr.splitlines() if line.startswith("Not sure")]
    assert doubts
    for line in doubts:
        again = run(*words, *shlex.split(line.rpartition(". Try: ")[2]))
        assert again.returncode == 0 and line not in again.stderr
