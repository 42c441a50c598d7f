"""Examples and selectors of one's own, for where the automatic choice is not the wanted one."""

import pytest

import schemafilter
from schemafilter import Columns, InputError

FLATS = [
    ("Alder Road", "3 rooms, 89 m², Leith"),
    ("Birch Lane", "1 room, 31.5 m², Upper Slaughter"),
    ("Cedar Walk", "5 rooms, 140 m², Ely"),
    ("Elm Close", "2 rooms, Bath"),
]


def flats(attribute="data-sku", tag="li"):
    items = (
        f'<{tag} class="flat"><h2>{name}</h2><p class="facts">{facts}</p>'
        f'<button {attribute}="A-{n}7" formaction="/buy">View</button></{tag}>'
        for n, (name, facts) in enumerate(FLATS)
    )
    return f'<main><ul class="flats">{"".join(items)}</ul></main>'


def column(records, name):
    return [record[name] for record in records]


def test_parts_of_one_text_are_cut_out_in_every_record():
    examples = {"area": "89 m²", "name": "Alder Road", "rooms": "3", "town": "Leith"}
    wrapper = schemafilter.learn(
        html=flats(), fields=list(examples), examples=examples, visual="off"
    )
    records = wrapper.extract(html=flats())
    assert wrapper.columns == list(examples)
    assert column(records, "area") == ["89 m²", "31.5 m²", "140 m²", None]
    assert column(records, "rooms") == ["3", "1", "5", "2"]
    assert column(records, "town") == ["Leith", "Upper Slaughter", "Ely", "Bath"]


def product(name, price, code):
    others = zip(
        ("Elm", "Fir", "Oak", "Yew"), ("£25.00", "£12.00", "£18.00", price[:-1] + "5"), strict=True
    )
    cards = "".join(f"<li><a href=/{one}>{one} stool</a><b>{cost}</b></li>" for one, cost in others)
    rows = {"Material": name[:3] + "ton", "Article number": code, "Lining": name[::-1]}
    specs = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in rows.items())
    return f"<main><ul>{cards}</ul><h1>{name} lamp</h1><p>{price}</p><dl>{specs}</dl></main>"


def test_an_example_prefers_the_main_record_to_a_carousel_and_a_row_to_its_list():
    rows = [
        ("Alder", "£25.00", "AB-11"),
        ("Birch", "£40.00", "CD-22"),
        ("Cedar", "£75.00", "EF-33"),
    ]
    examples = {"name": "Alder lamp", "price": "£25.00", "sku": "AB-11"}
    records = schemafilter.extract(
        html=[product(*row) for row in rows], examples=examples, visual="off"
    )
    assert column(records, "price") == ["£25.00", "£40.00", "£75.00"]
    assert column(records, "sku") == ["AB-11", "CD-22", "EF-33"]


@pytest.fixture
def page(tmp_path):
    (tmp_path / "1.html").write_text(flats(), "utf-8")
    return tmp_path / "1.html"


@pytest.fixture
def wrapper(page, registry):
    return schemafilter.learn(page, visual="off", registry=registry)


@pytest.mark.parametrize(
    "selector",
    [
        "button::attr(data-sku)",
        "li > button::attr(data-sku)",
        "//button/@data-sku",
        "button/@data-sku",
    ],
)
def test_a_selector_adds_a_field_that_is_saved(wrapper, page, tmp_path, selector):
    schemafilter.edit(wrapper, add={"code": selector}, pages=page, output=tmp_path / "w.json")
    records = schemafilter.Wrapper.load(tmp_path / "w.json").extract(page)
    assert column(records, "code") == ["A-07", "A-17", "A-27", "A-37"]


def test_a_column_is_re_pointed_in_its_place_even_after_steps(wrapper, page):
    synced = wrapper.with_steps([Columns({"title": "title", "sku": None})])
    for one in (wrapper, synced):
        changed = schemafilter.edit(one, add={"title": "p.facts"}, pages=page)
        assert changed.columns == one.columns
        assert column(changed.extract(page), "title") == [facts for _, facts in FLATS]


@pytest.mark.parametrize(
    ("selector", "message"), [(".none", "finds nothing"), ("a[", "neither CSS")]
)
def test_a_useless_selector_is_an_error(wrapper, page, selector, message):
    with pytest.raises(InputError, match=message):
        schemafilter.edit(wrapper, add={"code": selector}, pages=page)


def test_check_and_repair_cover_an_added_field(wrapper, page):
    wrapper = schemafilter.edit(wrapper, add={"code": "button::attr(data-sku)"}, pages=page)
    assert schemafilter.check(page, wrapper=wrapper).passed
    page.write_text(flats(attribute="name"), "utf-8")
    assert "code" in [one.field for one in schemafilter.check(page, wrapper=wrapper).failures]
    page.write_text(flats(tag="article").replace("flat", "home"), "utf-8")
    repair = schemafilter.repair(page, wrapper)
    assert column(repair.wrapper.extract(page), "code") == ["A-07", "A-17", "A-27", "A-37"]
    assert "code" not in repair.unplaced


def test_repair_keeps_a_learned_cut(page):
    examples = {"name": "Alder Road", "area": "89 m²"}
    wrapper = schemafilter.learn(page, examples=examples, visual="off")
    page.write_text(flats(tag="article").replace("flat", "home").replace("facts", "x"), "utf-8")
    repaired = schemafilter.repair(page, wrapper).wrapper
    assert column(repaired.extract(page), "area") == ["89 m²", "31.5 m²", "140 m²", None]
