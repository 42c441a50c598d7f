"""The fast path gives what the aligner gives, on any page and after any other pages."""

import random
import re
from copy import deepcopy
from pathlib import Path
from urllib.parse import urljoin

import lxml.html
import pytest

import schemafilter
from schemafilter.pages.load import Markup
from schemafilter.wrapper.apply.aligner import Aligner
from schemafilter.wrapper.apply.assembly import Assembler
from schemafilter.wrapper.apply.fast import blocks, shapes
from schemafilter.wrapper.apply.fast.skimming import Skimmer
from schemafilter.wrapper.apply.reader import Reader
from schemafilter.wrapper.model import Field
from sites import (
    BOOKS,
    FIRST,
    SECOND,
    THIRD,
    as_records,
    card,
    learn,
    learn_books,
    listing,
    records,
    shell,
)

WORDS = "amber birch cedar delta ember fjord grove heron inlet jetty knoll larch".split()
TEXTS = ["", " ", "|", " • ", ":", "By", "Maker:", "Shade: red", "42", "$3.10", "oak and ash"]
TEXTS += ["&", "a < b", "x=1", "\xa0", "\u200b", "100%", "Maker", ": one"]
TAGS = ["div", "span", "p", "a", "b", "li", "h3", "td", "th", "dt", "br", "img", "svg", "x-y"]
ATTRIBUTES = [
    *(("class", name) for name in ("maker", "shade", "item", "new", "hidden", "advert", "odd", "")),
    *(("id", name) for name in ("maker", "shade", "other")),
    ("style", "display:none"),
    ("colspan", "2"),
    ("rowspan", "2"),
    ("href", "../up"),
]
SLIPS = [
    *("<b>", "</b>", "<a href=x>", "</div>", "<div>", "</li>", "<p>", "</p>", "<td>", "</table>"),
    *("<!--", "-->", "<!-- <i> -->", "<!-->", "<?php a=1 ?>", "<![CDATA[x]]>", "<wbr>", "<br/>"),
    *("<script>a='<b>'</script>", "<style>i{}</style>", "<textarea>", "<noscript>", "<svg/>"),
    *("<i title='a>b'>x</i>", "<i id=a id=b>x</i>", '<img src = "a.png"/>', "<B>x</B>"),
    *("&amp", "&nbsp;", "&#x41;", "&copy=", "&", "<", ">", "=", '"', "\r\n", "\0", "\x0b"),
]
"""What hand-written markup holds: tags left open, comments, code, odd quoting and entities."""
SITES = Path(__file__).parents[2] / "fixtures" / "sites"
PIECES = [
    '<span class="{role}">{value}</span>',
    '<span id="{role}">{value}</span>',
    "<p>{value}</p>",
    "<p>{label}: {value}</p>",
    "<div><b>{label}:</b> {value} <mark>{word}</mark> {word}</div>",
    '<div>By <a href="/{word}">{value}</a> | {word}</div>',
    "<dl><dt>{label}</dt><dd>{value}</dd></dl>",
    '<div class="box"><div><img src="{word}.png"><i class="{role}">{value}</i></div></div>',
    '<ul class="{role}">{items}</ul>',
]


class Site:
    """A random template, with labels, look-alikes, lists of objects, tables and adverts."""

    def __init__(self, rng):
        self.rng = rng
        roles = rng.sample(["maker", "shade", "origin", "grade", "finish"], rng.randint(2, 5))
        self.pieces = [(role, rng.choice(PIECES), rng.choice([1, 1, 0.6])) for role in roles]
        self.is_table = rng.random() < 0.3

    def _piece(self, role, markup):
        rng = self.rng
        word, price = rng.choice(WORDS), f"${rng.randint(1, 999)}"
        value = price if role in ("grade", "shade") else " ".join(rng.sample(WORDS, 3))
        items = "".join(
            f"<li><b>{one}</b><em>{rng.randint(1, 99)}</em></li>"
            for one in rng.sample(WORDS, rng.randint(1, 3))
        )
        return markup.format(role=role, label=role.title(), value=value, word=word, items=items)

    def _record(self):
        parts = [f"<h2>{' '.join(self.rng.sample(WORDS, 2))}</h2>"] + [
            self._piece(role, markup) if self.rng.random() < share else ""
            for role, markup, share in self.pieces
        ]
        if self.is_table:
            return f'<tr class="item"><td>{"</td><td>".join(parts)}</td></tr>'
        return f'<div class="item">{" ".join(parts)}</div>'

    def page(self, count):
        rows = "\n".join(self._record() for _ in range(count))
        if not self.is_table:
            return shell(f"<section>{rows}</section>")
        headers = "".join(f"<th>{role.title()}</th>" for role, *_ in self.pieces)
        return shell(f"<table><tr><th>Name</th>{headers}</tr><tbody>{rows}</tbody></table>")


def mutate(root, rng):
    """Change one thing in a page, as a site might."""
    if not (elements := root.xpath("//body//*/*")):
        return
    element = rng.choice(elements)
    parent, new = element.getparent(), root.makeelement(rng.choice(TAGS))
    match rng.randrange(11):
        case 0:
            element.text = rng.choice(TEXTS)
        case 1:
            element.tail = rng.choice(TEXTS)
        case 2 | 3:
            element.set(*rng.choice(ATTRIBUTES))
        case 4:
            element.tag = new.tag
        case 5:
            parent.remove(element)
        case 6:
            element.drop_tag()
        case 7:
            element.addprevious(new)
            new.append(element)
        case 8:
            element.addprevious(deepcopy(element))
        case 9:
            rng.choice([parent, parent.getparent()]).append(element)
        case 10:
            new.text = rng.choice(TEXTS)
            element.insert(rng.randint(0, len(element)), new)


def variants(html, rng, count):
    """Yield pages that each differ a little from the last, so that old shapes are near misses."""
    root = lxml.html.document_fromstring(html)
    for _ in range(count):
        mutate(root, rng)
        yield lxml.html.tostring(root, encoding="unicode")


def slipped(html, rng):
    """Put slips into the markup, or take an end tag out of it, or cut it short."""
    pieces = re.split("(<[^>]*>)", html)
    for _ in range(rng.randint(1, 2)):
        at, how = rng.randrange(len(pieces)), rng.random()
        if how < 0.7:
            pieces.insert(at, rng.choice(SLIPS))
        elif how < 0.95:
            pieces[at] = "" if pieces[at].startswith("</") else pieces[at]
        else:
            del pieces[max(at, 4) :]
    return "".join(pieces)


def reworded(html, rng):
    """Keep the markup, and change one text or address."""
    places = list(re.finditer(r'(?<=>)[^<]*\w[^<]*|(?<=href=")[^"]*', html))
    start, end = rng.choice(places).span() if places else (0, 0)
    return html[:start] + rng.choice([*TEXTS[4:11], "Maker", "#", "&lt;x&gt; &amp;c"]) + html[end:]


def outcome(reading):
    return reading.records, reading.fit, reading.misfit, reading.moved, reading.remarks, reading.cut


def compare(wrapper, pages):
    """Assert that both ways agree on each page, and return how many records they found."""
    fast, aligner, found = Skimmer(wrapper.data), Reader(wrapper.data), 0
    for html in pages:
        markup = Markup.of(html, "page", "https://shop.example/a/b")
        reading = aligner.read(markup.parse())
        assert outcome(fast.skim(markup.parse())) == outcome(reading), html
        skimmed = fast.skim(markup)
        if skimmed.records and not skimmed.moved and reading.moved:
            assert markup.parse().root.xpath("//body/b | //body/a"), html
            # A browser puts all that follows an unclosed <b> inside it, but the list has not moved.
            assert skimmed.records == reading.records, html
        else:
            assert outcome(skimmed) == outcome(reading), html
        found += len(reading.records)
    return found


def random_site(seed, monkeypatch):
    monkeypatch.setattr(shapes, "COMMON", 1 if seed % 2 else 1000)  # Patterns for all, or none.
    monkeypatch.setattr(blocks, "FIRST_PAGES", 0)
    rng = random.Random(seed)
    site, is_list = Site(rng), seed % 5
    pages = [site.page(6 if is_list else 1) for _ in range(2 if is_list else 6)]
    wrapper = learn(*pages, records="list" if is_list else "page", passes=[])
    if seed % 3 == 0:
        wrapper.data.locator.unless = [".advert", "42"]
    return rng, wrapper, lambda: site.page(3 if is_list else 1)


@pytest.mark.parametrize("seed", range(24))
def test_both_ways_agree_on_mutated_pages(seed, monkeypatch):
    rng, wrapper, page = random_site(seed, monkeypatch)
    pages = [one for _ in range(3) for one in variants(page(), rng, 10)]
    assert compare(wrapper, [one for html in pages for one in (html, reworded(html, rng))]) > 10


@pytest.mark.parametrize("seed", range(12))
def test_both_ways_agree_on_misnested_markup(seed, monkeypatch):
    rng, wrapper, page = random_site(seed, monkeypatch)
    html = page()
    assert compare(wrapper, [html, *(slipped(html, rng) for _ in range(60))]) > 10


@pytest.mark.parametrize("site", sorted(one.name for one in SITES.iterdir() if one.is_dir()))
def test_both_ways_agree_on_the_fixtures(site):
    paths = sorted((SITES / site).glob("*.html"))
    wrapper = schemafilter.learn(paths, visual="off")
    assert compare(wrapper, [path.read_bytes() for path in paths * 2])


def test_new_values_in_known_markup_are_neither_parsed_nor_aligned(monkeypatch):
    wrapper = learn_books()
    records(wrapper, listing(BOOKS[:4]))
    monkeypatch.delattr(Aligner, "match")
    monkeypatch.delattr(lxml.etree, "fromstring")
    assert records(wrapper, listing(THIRD)) == as_records(THIRD)


def test_records_stay_right_when_the_shapes_run_out_of_room(monkeypatch):
    monkeypatch.setattr(shapes, "ROOM", 3)
    assert records(learn_books(), listing(BOOKS)) == as_records(BOOKS)


def test_a_new_label_in_a_known_shape_is_remarked_on():
    wrapper = learn_books()
    fast = Skimmer(wrapper.data)

    def remarks(text):
        html = listing(THIRD).replace("</li>", f"<aside>{text}</aside></li>")
        return [one.text for one in fast.skim(Markup.of(html, "page", None)).remarks]

    assert remarks("Gift wrap") == []
    assert remarks("Binding: cloth") == ['the wrapper has no field for "Binding"']


def test_a_rating_in_a_class_is_read_from_a_common_shape(monkeypatch):
    monkeypatch.setattr(shapes, "COMMON", 1)
    wrapper = learn_books()
    price = next(one for one in wrapper.data.template.walk() if "price" in one.classes)
    price.attributes["class:rating"] = "stars"
    wrapper.data.fields.append(Field(name="stars", slot="stars"))
    html = listing(THIRD).replace('"price"', '"price stars-4"')
    fast = Skimmer(wrapper.data)
    for page, stars in ((html, "4"), (html.replace("stars-4", "stars-2"), "2")):
        assert {one["stars"] for one in fast.skim(Markup.of(page, "", None)).records} == {stars}


def test_a_lift_runs_on_the_list_without_the_page(monkeypatch):
    wrapper = learn_books()
    html = re.sub(r"(\$\d+)\.(\d\d)", r"\1<sup>\2</sup>", listing(BOOKS * 2))
    assert compare(wrapper, [html])
    monkeypatch.delattr(Markup, "parse")
    assert records(wrapper, html) == as_records(BOOKS * 2)


def test_a_detail_page_of_a_known_shape_is_not_aligned(monkeypatch):
    def detail(title, author, price):
        return shell(
            f"<h1>{title}</h1><dl><dt>By</dt><dd>{author}</dd><dt>Price</dt><dd>{price}</dl>"
        )

    wrapper = learn(*(detail(*book) for book in FIRST), records="page")
    for book in FIRST * 5:
        wrapper.extract(html=detail(*book))
    monkeypatch.delattr(Aligner, "match_children")
    record = wrapper.extract(html=detail(*THIRD[0]))[0]
    assert (record["title"], record["author"], record["price"]) == tuple(THIRD[0])


def shelves(*lists, after=""):
    cards = ("".join(card(*book).replace(' class="book"', "") for book in one) for one in lists)
    return shell("".join(f'<div class="col-6"><ul>{one}</ul>{after}</div>' for one in cards))


def test_a_list_that_an_unclosed_tag_hides_from_the_selectors_is_not_lost():
    wrapper = learn(shelves(FIRST, SECOND), shelves(SECOND, THIRD))
    html = shelves(THIRD, FIRST, after="<ol><li><section></ol><table><td></td></tr><div></table>")
    assert records(wrapper, html) == as_records(THIRD + FIRST)


def test_a_class_that_only_resembles_a_numbered_one_leads_to_no_list():
    wrapper = learn(shelves(FIRST, SECOND), shelves(SECOND, THIRD))
    html = shelves(FIRST, THIRD).replace("col-6", "col-side", 1).replace("col-6", "col-12")
    assert records(wrapper, html) == as_records(THIRD)


@pytest.mark.parametrize(
    "base",
    [
        "https://shop.example",
        "http://u@shop.example:81/a/b.html?c=d#e",
        "https://shop.example/a/../b//c/",
        "file:///saved/page.html",
        "mailto:a@shop.example",
        "shop/page.html",
    ],
)
def test_addresses_are_resolved_as_urljoin_does(base):
    rng = random.Random(0)
    assembler = Assembler([Field(name="url", slot="s1", kind="link")])
    for _ in range(3000):
        address = "".join(rng.choices([*"///..?#;:=% é", "ab", "c", "x"], k=rng.randint(1, 7)))
        record = assembler.record([("s1", address, (), "href")], base)
        assert record == {"url": urljoin(base, address) or None}, address
