"""Plans give the same records as the tolerant matcher, on any page and after any other pages."""

import random
from copy import deepcopy
from urllib.parse import urljoin

import lxml.html
import pytest

import schemafilter
from schemafilter.pages.nodes import Node
from schemafilter.wrapper.apply.assembly import Assembler
from schemafilter.wrapper.apply.fast import plans
from schemafilter.wrapper.apply.fast.positions import text_in
from schemafilter.wrapper.apply.pairing import Pairer
from schemafilter.wrapper.model import Field
from sites import BOOKS, THIRD, as_records, learn, learn_books, listing, records, shell

WORDS = "amber birch cedar delta ember fjord grove heron inlet jetty knoll larch".split()
TEXTS = ["", " ", "|", " • ", ":", "By", "Maker:", "Shade: red", "42", "$3.10", "oak and ash"]
TAGS = ["div", "span", "p", "a", "b", "li", "h3", "td", "th", "dt", "br", "img", "svg", "x-y"]
ATTRIBUTES = [
    *(("class", name) for name in ("maker", "shade", "item", "new", "hidden", "advert", "odd", "")),
    *(("id", name) for name in ("maker", "shade", "other")),
    ("style", "display:none"),
    ("colspan", "2"),
    ("rowspan", "2"),
    ("href", "../up"),
]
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
    """Yield pages that each differ a little from the last, so that plans are offered wrongly."""
    root = lxml.html.document_fromstring(html)
    for _ in range(count):
        mutate(root, rng)
        yield schemafilter.parse_page(lxml.html.tostring(root), url="https://shop.example/a/b")


def outcome(reading):
    return reading.records, reading.fit, reading.misfit, reading.moved


@pytest.mark.parametrize("seed", range(24))
def test_plans_and_the_matcher_agree_on_mutated_pages(seed, monkeypatch):
    monkeypatch.setattr(plans, "SIGHTINGS", 1 if seed % 2 else 1000)  # All stencils, or none.
    rng = random.Random(seed)
    site, is_list = Site(rng), seed % 5
    pages = [site.page(6 if is_list else 1) for _ in range(2 if is_list else 6)]
    wrapper = learn(*pages, records="list" if is_list else "page", passes=[])
    if seed % 3 == 0:
        wrapper.data.locator.unless = [".advert", "42"]
    found = 0
    for _ in range(4):
        for page in variants(site.page(3 if is_list else 1), rng, 14):
            reading = wrapper.read(page)
            assert outcome(wrapper.skim(page)) == outcome(reading)
            found += len(reading.records)
    assert found > 10


@pytest.mark.parametrize("seed", range(5))
def test_text_read_from_elements_is_that_of_their_nodes(seed):
    rng = random.Random(seed)
    for page in variants(Site(rng).page(1), rng, 80):
        for element in page.body.element.iter():
            assert text_in(element) == Node(element).text


def test_new_values_in_known_markup_need_no_pairing(monkeypatch):
    wrapper = learn_books()
    records(wrapper, listing(BOOKS[:4]))
    monkeypatch.delattr(Pairer, "pair_up")
    assert records(wrapper, listing(THIRD)) == as_records(THIRD)


def test_records_stay_right_when_the_plans_run_out_of_room(monkeypatch):
    monkeypatch.setattr(plans, "ROOM", 3)
    assert records(learn_books(), listing(BOOKS)) == as_records(BOOKS)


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
