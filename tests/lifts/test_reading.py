"""Values are what a reader sees, however the markup cuts them up."""

import pytest

import schemafilter
from sites import BOOKS, FIRST, SECOND, THIRD, learn, listing, one_go, records, shell


def priced(render):
    def card(title, author, price):
        whole, cents = price[1:].split(".")
        inner = render(whole, cents) if callable(render) else render.format(whole, cents)
        return f'<li class="book"><h2>{title}</h2><div class="price">{inner}</div></li>'

    return card


def prices(wrapper, page, name="price"):
    return [one[name] for one in records(wrapper, page)]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("${}<sup>{}</sup>", "$8.10"),
        ("<sup>$</sup>\n <b>{}</b>\n <sup>{}</sup>", "$8.10"),
        ('<div>£</div><div>{}</div><div class="pence fraction">{}</div>', "£8.10"),
        ("{}€<sup>{}</sup>", "8,10 €"),
        ("<b>{}</b><sup>{} zł</sup>", "8,10 zł"),
        ("<span>{},</span><small>{}</small> <span>€</span>", "8,10 €"),
        ("<span>$</span><span>{}</span><span>{}</span>", "$8.10"),
        ('<i class="sr-only">${0}.{1}</i><b>$</b><b>{0}<i>.</i></b><b>{1}</b>', "$8.10"),
        ("{}<sup>{}</sup>", "8.10"),
        ("from ${}<sup>{}</sup> each", "from $8.10 each"),
    ],
)
def test_a_price_is_one_value_however_it_is_cut_up(markup, expected):
    wrapper = learn(listing(FIRST + THIRD, priced(markup)))
    (title, price) = records(wrapper, listing(SECOND, priced(markup)))[2].values()
    assert (title, price) == ("Jane Eyre", expected)


def test_cents_marks_and_sales_on_a_later_page_do_not_spoil_the_price(tmp_path):
    learn(listing(BOOKS, priced("${}.{}"))).save(tmp_path / "shop.json")
    wrapper = schemafilter.Wrapper.load(tmp_path / "shop.json")
    assert wrapper.data.lifts == []
    for markup in ("${}<sup>{}</sup>", "${}.{}<sup>2</sup>", "<s>$99.00</s> <ins>${}.{}</ins>"):
        assert prices(wrapper, listing(FIRST, priced(markup))) == [one[2] for one in FIRST]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("513<sup>2</sup>", "513"),
        ("513<sup>12</sup>", "513"),
        ('<b>1,204</b><sup class="ref"><a href="#n3">[3]</a></sup>', "1,204"),
        ("45%<sup>a</sup>", "45%"),
        ("95 m<sup>2</sup>", "95 m²"),
        ("6×10<sup>23</sup>", "6×10²³"),
        ("21<sup>st</sup>", "21st"),
        ("1<sup>1</sup>/<sub>2</sub>", "1 1/2"),
    ],
)
def test_a_footnote_mark_never_joins_a_number(markup, expected):
    def card(title, author, price):
        return (
            f'<li><h2>{title}</h2><p class="size">{markup if "W" in title else len(title)}</p></li>'
        )

    assert one_go(listing(BOOKS, card))[0] == {"title": "Walden", "size": expected}


@pytest.mark.parametrize(
    ("usual", "sale"),
    [
        ('<p class="price">{}</p>', '<p class="price"><s>{1}</s> {0}</p>'),
        ('<p class="price">{}</p>', '<p class="price"><b class="red">{0}</b> <del>{1}</del></p>'),
        ('<b class="cost">{}</b>', '<b class="cost line-through">{1}</b><b class="cost">{0}</b>'),
        ('<i class="price">{}</i>', '<i class="price price--old">{1}</i><i class="deal">{0}</i>'),
        (
            "<div><span>{}</span></div>",
            '<div><span style="text-decoration: line-through">{1}</span><span>{0}</span></div>',
        ),
        ('<b class="now">{}</b>', '<b class="was">{1}</b> <b class="now">{0}</b>'),
        ('<p class="price">{}</p>', '<p class="price">Was <s>{1}</s> Now {0}</p>'),
    ],
)
@pytest.mark.parametrize("every", [1, 3, 12])
def test_price_is_the_current_one_and_the_struck_one_is_old_price(usual, sale, every):
    def card(title, author, price):
        markup = usual if BOOKS.index((title, author, price)) % every else sale
        return f'<li class="book"><h2>{title}</h2>{markup.format(price, "$2" + price[1:])}</li>'

    assert one_go(listing(BOOKS, card)) == [
        {"title": title, "price": price, "old_price": None if n % every else "$2" + price[1:]}
        for n, (title, _, price) in enumerate(BOOKS)
    ]


@pytest.mark.parametrize(
    "markup", ['{}<span class="u"> m²</span>', "<b>{}</b> <small>m²</small>", "{} <abbr>m²</abbr>"]
)
def test_a_unit_stays_with_its_number(markup):
    def card(title, author, price):
        return f'<li><h2>{title}</h2><p class="size">{markup.format(len(title))}</p></li>'

    assert one_go(listing(BOOKS, card))[0] == {"title": "Walden", "size": "6 m²"}


def test_ruby_readings_stay_out_of_the_text():
    def card(title, author, price):
        word = "<ruby><rb>本</rb><rp>(</rp><rt>ほん</rt><rp>)</rp></ruby>"
        return f"<li><h2>{word}の{title}{word * ('W' in title)}</h2><p>{price}</p></li>"

    assert [one["title"] for one in one_go(listing(BOOKS, card))[:2]] == [
        "本のWalden本", "本のMiddlemarch",
    ]  # fmt: skip


@pytest.mark.parametrize("before", ["", '<span class="price">{price}</span> '])
def test_a_sentence_around_a_link_keeps_the_link(before):
    def card(title, author, price):
        link = f'<a href="/{len(author)}/{title[0]}">{title}</a>'
        sentence = f"A reader of {author} finds {link} worth {len(title)} evenings."
        return f"<li>{before.format(price=price)}{sentence}</li>"

    found = records(learn(listing(FIRST + SECOND, card)), listing(THIRD, card))[0]
    assert found["url"] == "/12/F"
    assert "A reader of Mary Shelley finds Frankenstein worth 12 evenings." in found.values()


def test_a_line_break_does_not_cut_a_name():
    def card(title, author, price):
        name = author.replace(" ", "<br>")
        return (
            f'<li><a class="name" href="/{title[:3]}">{name}</a><p class="price">{price}</p></li>'
        )

    assert list(one_go(listing(BOOKS, card))[0].values()) == ["Henry Thoreau", "/Wal", "$4.50"]


ROWS = {
    "dl": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "dl of divs": ("<dl>{}</dl>", "<div><dt>{}</dt><dd>{}</dd></div>"),
    "th": ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "td": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "headed": (
        "<table><tr><th>Fact</th><th>Value</th></tr>{}</table>",
        "<tr><td>{}</td><td>{}</td></tr>",
    ),
    "strong": ("<ul>{}</ul>", "<li><strong>{}</strong> {}</li>"),
    "colon": ("<ul>{}</ul>", "<li>{}: {}</li>"),
    "classes": ("<div>{}</div>", '<p><span class="label">{}</span><span>{}</span></p>'),
}
COATS = {
    "Alder coat": {"Material": "Cotton", "Heel": "Flat", "Code": "A-1", "Lining": "Silk"},
    "Birch coat": {
        "Material": "Wool",
        "Collar": "High",
        "Hood": "Lined",
        "Code": "B-2",
        "Fit": "Slim",
    },
    "Cedar hat": {"Brim": "Wide", "Code": "C-3", "Band": "Blue", "Crown": "Low"},
}


def facts(style, given):
    around, line = ROWS[style]
    return around.format("".join(line.format(*pair) for pair in given.items()))


@pytest.mark.parametrize("style", ROWS)
def test_no_value_loses_its_label_when_labels_differ_between_pages(style):
    pages = [shell(f"<h1>{name}</h1>{facts(style, own)}") for name, own in COATS.items()]
    found = [{key: value for key, value in one.items() if value} for one in one_go(*pages)]
    assert found == [
        {"title": name, **{label.lower(): value for label, value in own.items()}}
        for name, own in COATS.items()
    ]


@pytest.mark.parametrize("style", ROWS)
def test_labelled_rows_inside_records_are_named_fields(style):
    def card(title, author, price):
        own = {"Height": f"6-{len(title)}", "Weight": f"{9 * len(author)} lbs", "Coach": author}
        rows = facts(style, dict(list(own.items())[: 2 + len(title) % 2]))
        return f'<div class="player"><h2>{title}</h2>{rows}</div>'

    assert one_go(listing(BOOKS, card, "<div>{}</div>"))[1] == {
        "title": "Middlemarch", "height": "6-11", "weight": "108 lbs", "coach": "George Eliot",
    }  # fmt: skip


def test_a_label_does_not_name_the_price_before_it():
    pages = [
        shell(f"<h1>{name}</h1><p>£4{n}.00</p>{facts('dl', {'Material': name[:5], 'Fit': str(n)})}")
        for n, name in enumerate(COATS)
    ]
    assert one_go(*pages)[0] == {
        "title": "Alder coat", "price": "£40.00", "material": "Alder", "fit": "0",
    }  # fmt: skip


def test_labels_with_colons_name_fields_on_a_single_page():
    rows = facts("strong", {f"{label}:": value for label, value in COATS["Birch coat"].items()})
    (found,) = one_go(shell(f"<h1>Birch coat</h1>{rows}"), records="page")
    assert (found["material"], found["fit"]) == ("Wool", "Slim")


def test_a_link_around_the_whole_record_is_its_url():
    def card(title, author, price):
        return f'<li><a href="/{title[:5]}"><b class="price">{price}</b><h4>{title}</h4></a></li>'

    assert one_go(listing(BOOKS, card))[0] == {"title": "Walden", "url": "/Walde", "price": "$4.50"}


def test_no_labelled_row_is_dropped_however_many_there_are():
    labels = [f"{a} {b}" for a in "abcdefghijkl" for b in ("ash", "elm", "fir", "oak", "yew") * 2]
    labels = [f"Size {label}{'s' * (n % 10 // 5)}x" for n, label in enumerate(labels)]
    pages = [
        shell(
            f"<h1>{name}</h1>" + facts("th", {one: f"{name[0]}{n}" for n, one in enumerate(labels)})
        )
        for name in COATS
    ]
    assert len(one_go(*pages)[0]) == 1 + len(labels) == 121
