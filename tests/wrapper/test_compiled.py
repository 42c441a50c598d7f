"""Selectors give what the aligner gives, or else trip a guard, and an export gives the same."""

import random
import re
import sys
import types
from copy import deepcopy
from pathlib import Path
from urllib.parse import urljoin

import lxml.html
import pytest

import schemafilter
from schemafilter.learning.compile.selectors import with_selectors
from schemafilter.pages.load import Markup
from schemafilter.wrapper.apply.aligner import Aligner
from schemafilter.wrapper.apply.assembly import Assembler
from schemafilter.wrapper.model import Field, Selector
from sites import BOOKS, FIRST, SECOND, THIRD, as_records, card, learn, listing, records, shell

URL = "https://shop.example/a/b"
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
    """Yield pages that each differ a little from the last, until little is as it was."""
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


def compiled(*pages, **options):
    return with_selectors(learn(*pages, **options), list(map(schemafilter.parse_page, pages)))


def both_ways(wrapper, html):
    markup = Markup.of(html, "page", URL)
    return wrapper.skim(markup), wrapper.read(markup.parse())


def exported(wrapper, monkeypatch):
    monkeypatch.setitem(sys.modules, "exported", module := types.ModuleType("exported"))
    exec(schemafilter.export(wrapper, to="parsel"), vars(module))
    return module.extract


def random_site(seed):
    rng = random.Random(seed)
    site, is_list = Site(rng), seed % 5
    pages = [site.page(8 if is_list else 1) for _ in range(2 if is_list else 6)]
    wrapper = compiled(*pages, records="list" if is_list else "page", passes=[])
    return rng, wrapper, lambda: site.page(4 if is_list else 1)


@pytest.mark.parametrize("seed", range(30))
def test_on_new_pages_of_a_random_site_all_three_ways_agree(seed, monkeypatch):
    _, wrapper, page = random_site(seed)
    extract = exported(wrapper, monkeypatch)
    for html in (page() for _ in range(8)):
        selected, aligned = both_ways(wrapper, html)
        assert (selected.records, selected.misfit) == (aligned.records, aligned.misfit), html
        if not selected.guard:
            assert [{"_page": "page", **record} for record in extract(html, URL)] == aligned.records


def lost(wrapper, html):
    """The values of usual fields that the aligner finds, and that the selectors drop unsaid."""
    selected, aligned = both_ways(wrapper, html)
    usual = [field.name for field in wrapper.data.fields if field.fill == 1]
    counts = [
        [sum(bool(record[name]) for record in reading.records) for name in usual]
        for reading in (selected, aligned)
    ]
    return [] if selected.remarks else [n for n, a, b in zip(usual, *counts, strict=True) if a < b]


@pytest.mark.parametrize("seed", range(24))
def test_on_mutated_pages_the_selectors_lose_no_usual_value(seed):
    rng, wrapper, page = random_site(seed)
    for html in (html for _ in range(4) for html in variants(page(), rng, 6)):
        assert lost(wrapper, html) == [], html


@pytest.mark.parametrize("seed", range(12))
def test_on_misnested_markup_the_selectors_lose_no_usual_value(seed):
    rng, wrapper, page = random_site(seed)
    whole = page()
    for html in (slipped(whole, rng) for _ in range(40)):
        assert lost(wrapper, html) == [], html


@pytest.mark.parametrize("site", sorted(path.name for path in SITES.iterdir() if path.is_dir()))
def test_all_three_ways_agree_on_the_fixtures(site, monkeypatch):
    paths = sorted((SITES / site).glob("*.html"))
    pages = [schemafilter.parse_page(path.read_bytes()) for path in paths]
    wrapper = with_selectors(schemafilter.learn(paths, visual="off"), pages)
    extract = exported(wrapper, monkeypatch)
    for html in (page.markup.decode() for page in pages):
        selected, aligned = both_ways(wrapper, html)
        assert selected.records == aligned.records
        assert [{"_page": "page", **record} for record in extract(html, URL)] == aligned.records
        assert not selected.guard or wrapper.data.locator.embedded


@pytest.fixture(scope="module")
def books():
    return compiled(listing(FIRST), listing(SECOND))


def test_a_usual_page_is_not_aligned_and_only_its_list_is_parsed(books, monkeypatch):
    monkeypatch.delattr(Aligner, "match")
    reading = books.skim(Markup.of(listing(THIRD), "page", None))
    assert [element.tag for element in reading.page.body.element] == ["ul"]
    assert records(books, listing(THIRD)) == as_records(THIRD)


def test_a_lift_runs_on_the_list_alone(books):
    html = re.sub(r"(\$\d+)\.(\d\d)", r"\1<sup>\2</sup>", listing(BOOKS))
    assert books.skim(Markup.of(html, "page", None)).page.root.find(".//footer") is None
    assert records(books, html) == as_records(BOOKS)


def test_a_changed_field_trips_a_guard_and_the_aligner_finds_it(books):
    html = listing(THIRD).replace('"price"', '"cost"')
    assert "span.cost stands where a field is missing" in both_ways(books, html)[0].guard
    assert records(books, html) == as_records(THIRD)


@pytest.mark.parametrize("name", ["", ' class="book"'])
def test_a_list_that_libxml2_closes_early_loses_no_record(name):
    def page(some, slip=""):
        def box(*book):
            inner = card(*book).partition(">")[2].removesuffix("</li>")
            return f"<div{name}>{slip * (book == some[1])}{inner}</div>"

        return listing(some, box, '<div class="books">{}</div>')

    wrapper = compiled(page(FIRST), page(SECOND))
    assert records(wrapper, page(THIRD, "<div/></div>")) == as_records(THIRD)


def test_a_record_off_the_path_is_not_lost(books):
    html = listing(THIRD).replace("</ul>", f"</ul><ol>{card(*FIRST[0])}</ol>")
    assert records(books, html) == as_records(THIRD + FIRST[:1])


def test_selectors_are_void_once_the_template_has_changed(books):
    data = deepcopy(books.data)
    title, price = (next(p for p in data.template.walk() if p.tag == t) for t in ("h2", "span"))
    title.text, price.text = price.text, title.text
    selected, aligned = both_ways(schemafilter.Wrapper(data), listing(THIRD))
    assert (selected.guard, selected.records) == ("the wrapper has no selectors", aligned.records)


def test_selectors_outlast_saving_and_a_new_field(books, tmp_path):
    data = deepcopy(books.data)
    data.fields.append(Field(name="tag", slot="tag", select=[Selector(xpath="*/@class")]))
    schemafilter.Wrapper(data).save(tmp_path / "shop.json")
    selected, _ = both_ways(schemafilter.Wrapper.load(tmp_path / "shop.json"), listing(THIRD))
    assert (selected.guard, selected.records[0]["tag"]) == ("", "book")


def shelves(*lists, after=""):
    cards = ("".join(card(*book).replace(' class="book"', "") for book in one) for one in lists)
    return shell("".join(f'<div class="col-6"><ul>{one}</ul>{after}</div>' for one in cards))


def test_a_list_that_an_unclosed_tag_hides_from_the_selectors_is_not_lost():
    wrapper = compiled(shelves(FIRST, SECOND), shelves(SECOND, THIRD))
    html = shelves(THIRD, FIRST, after="<ol><li><section></ol><table><td></td></tr><div></table>")
    assert records(wrapper, html) == as_records(THIRD + FIRST)


def test_a_class_that_only_resembles_a_numbered_one_leads_to_no_list():
    wrapper = compiled(shelves(FIRST, SECOND), shelves(SECOND, THIRD))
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
