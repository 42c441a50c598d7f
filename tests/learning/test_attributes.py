"""Attributes are fields where they say what the text does not."""

import pytest

import schemafilter
from sites import BOOKS, FIRST, SECOND, THIRD, learn, listing, one_go, records, shell

WORDS = ("One", "Two", "Three", "Four", "Five")


def cards(extra, top=""):
    def render(title, author, price):
        n = BOOKS.index((title, author, price))
        values = {"n": n, "day": 10 + n, "stars": 1 + n % 5, "word": WORDS[n % 5], "title": title}
        return (
            f'<li class="book" {top.format(**values)}><h2>{title}</h2>{extra.format(**values)}'
            f'<span class="price">{price}</span></li>'
        )

    return [listing(books, render) for books in (FIRST, SECOND, THIRD)]


def added(pages, **options):
    """The last record of a further page, less its title and price. Both readers must agree."""
    wrapper = learn(*pages[:2], base_url="https://shop.example/", **options)
    found = wrapper.extract(html=pages[2])
    assert found == wrapper.read(schemafilter.parse_page(pages[2])).records
    return {k: v for k, v in found[-1].items() if k not in ("_page", "title", "price")}


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            '<time datetime="2025-03-{day}">{n} days ago</time>',
            {"date": "11 days ago", "datetime": "2025-03-21"},
        ),
        (
            '<span class="date" title="March {day}, 2025">{n} days ago</span>',
            {"date": "11 days ago", "datetime": "March 21, 2025"},
        ),
        (
            '<div role="img" aria-label="Rated {stars} out of 5"></div>',
            {"rating": "Rated 2 out of 5"},
        ),
        (
            '<span class="bewertung" title="{stars},5 von 5 Sternen"></span>',
            {"rating": "2,5 von 5 Sternen"},
        ),
        ('<div><svg aria-label="{stars} stars"><path/></svg></div>', {"rating": "2 stars"}),
        ('<p class="star-rating {word}"><i></i></p>', {"rating": "2"}),
        ('<span class="icon rating-{stars}5"></span>', {"rating": "2.5"}),
        ('<div class="stars" data-rating="{stars}.2"></div>', {"rating": "2.2"}),
        ('<p class="stars"><i style="width: {stars}0%"></i></p>', {"rating": "20%"}),
        (
            '<time class="start" datetime="2025-03-{day}"></time>'
            '<time class="end" datetime="2025-04-{day}"></time>',
            {"start_datetime": "2025-03-21", "end_datetime": "2025-04-21"},
        ),
        ('<meta itemprop="sku" content="K{n}">', {"sku": "K11"}),
        ('<span itemprop="weight" content="{day}0"></span>', {"weight": "210"}),
        (
            '<div style="background: #eee url(&quot;/i/{n}.jpg&quot;)"></div>',
            {"image": "https://shop.example/i/11.jpg"},
        ),
        (
            '<img src="/s/{n}.jpg" srcset="/m/{n}.jpg 1.5x,/l/{n}.jpg 2x">',
            {"image": "https://shop.example/l/11.jpg"},
        ),
        (
            '<picture><source srcset="/l/{n}.webp 900w"><img src="/s/{n}.jpg"></picture>',
            {"image": "https://shop.example/l/11.webp"},
        ),
        (
            '<span title="Pages">{day}4</span><span aria-label="Copies left">{n}</span>',
            {"pages": "214", "copies_left": "11"},
        ),
    ],
)
def test_an_attribute_that_says_more_than_the_text_is_a_field(markup, expected):
    assert added(cards(markup)) == expected


def test_a_varying_id_is_a_field_and_no_address():
    assert added(cards("", 'data-product-id="77{day}" data-index="{n}"')) == {"id": "7721"}


@pytest.mark.parametrize(
    ("markup", "fields"),
    [
        ('<time datetime="2025-03-{day}">{day} March 2025</time>', 1),
        ('<p><span class="stars" aria-label="{stars} of 5 stars"></span> <b>{stars}.0</b></p>', 1),
        ('<div data-qa="c{n}" data-id="{n}" data-n="a{day}" class="col-{stars}"></div>', 0),
        ('<button aria-label="Add {title}" title="Item {stars} of 5"></button>', 0),
        ("".join(f'<i aria-label="Give {n} out of 5 stars"></i>' for n in range(1, 6)), 0),
        ('<div style="background:url(/plain.png)" class="stars"></div>', 0),
    ],
)
def test_other_attributes_do_not_flood_a_record(markup, fields):
    assert len(added(cards(markup))) == fields


def test_a_tree_with_attributes_is_saved_and_gives_the_same_wrapper(tmp_path, registry):
    pages = cards('<p class="stars {word}"></p>', 'data-id="77{day}"')
    for number, page in enumerate(pages[:2]):
        (tmp_path / f"{number}.html").write_text(page)
    tree, wrapper, options = tmp_path / "t.json", tmp_path / "w.json", {"registry": registry}
    schemafilter.learn(tmp_path, tree=tree, visual="off", **options)
    schemafilter.clean(tree, tmp_path / "c.json", wrapper=wrapper, visual="off", **options)
    last = schemafilter.Wrapper.load(wrapper).extract(html=pages[2])[-1]
    assert (last["id"], last["rating"]) == ("7721", "2")


def test_an_export_falls_back_on_the_image_that_is_shown():
    pages = cards('<img src="/s/{n}.jpg" srcset="/l/{n}.jpg 2x">')
    assert "img/@src" in schemafilter.export(learn(*pages), to="xpath")
    assert "not a lazy or a larger one" in schemafilter.export(learn(*pages), to="xpath")


def test_any_varying_attribute_is_within_reach():
    pages = cards("", 'data-shelf="east {day}"')
    assert added(pages) == {}
    assert added(pages, all_fields=True) == {"shelf": "east 21"}
    assert added(pages, examples={"place": "east 10"}) == {"place": "east 21"}


def test_a_title_that_is_cut_short_is_given_in_full():
    def render(title, _, price):
        return f'<li><h2><a title="{title}, a novel">{title[:5]}...</a></h2><b>{price}</b></li>'

    pages = [listing(books, render) for books in (FIRST, SECOND, THIRD)]
    assert learn(*pages[:2]).extract(html=pages[2])[-1] == {
        "_page": "<html>", "title": "The Moonstone, a novel", "price": THIRD[-1][2],
    }  # fmt: skip


@pytest.mark.parametrize(
    "icon",
    [
        '<img src="/{0}.png" alt="{0}">',
        '<i class="icon-{0}" title="{0}"></i>',
        '<span><svg role="img"><title>{0}</title></svg></span>',
    ],
)
def test_an_icon_in_a_cell_is_its_label(icon):
    answers = ["Yes", "No", "No", "To order"] * 3

    def table(books):
        cells = [icon.format(one) if " " not in one else one for one in answers]
        rows = (
            f"<tr><td>{t}<td>{p}<td>{cell}" for (t, _, p), cell in zip(books, cells, strict=False)
        )
        return shell(f"<table><tr><th>Title<th>Price<th>In stock</tr>{''.join(rows)}</table>")

    found = records(learn(table(FIRST), table(SECOND)), table(THIRD))
    assert [list(one.items())[2:] for one in found] == [[("in_stock", a)] for a in answers[:4]]


def test_a_picture_of_a_thing_in_a_cell_gives_its_label_and_its_address():
    rows = "".join(f'<tr><td>{t}<td><img src="/{p}.png" alt="{a}">' for t, a, p in BOOKS)
    (first, *_) = one_go(shell(f"<table><tr><th>Title<th>Author</tr>{rows}</table>"))
    assert list(first.values()) == ["Walden", "Henry Thoreau", "/$4.50.png"]


def test_a_page_record_gains_its_rating():
    def page(n):
        title, _, price = BOOKS[n]
        return shell(f'<h1>{title}</h1><p class="star-rating {WORDS[n]}"></p><b>{price}</b>')

    assert records(learn(page(0), page(1), page(2)), page(4))[0]["rating"] == "5"
