"""`--fields`: columns that are asked for by name."""

import json
import logging

import pytest

import schemafilter
from schemafilter import InputError, Term, Vocabulary, Wrapper, hookimpl
from schemafilter.doubts import doubts_raised

MENU = "<nav><a href=/>Home</a> <a href=/sale>Sale</a> <a href=/cart>Cart $0.00</a></nav>"
CAROUSEL = "<aside class=related><h2>You may also like</h2><ul>{}</ul></aside>".format(
    "".join(
        f"<li class=card><a href=/p/{n}>{name}</a> <span class=price>${n}.50</span>"
        "<button>Add to cart</button></li>"
        for n, name in enumerate(["Bulb", "Cable", "Shade", "Dimmer"], 3)
    )
)
BUY = "<button class=buy>Add to cart</button>"


def lamp(name="Desk lamp", price="$24.90", code="4711-B", stock=BUY, head="", more=""):
    return (
        f"<html><head><title>{name} | Lumen</title>{head}</head><body>{MENU}<main>"
        f"<div class=product><h1>{name}</h1>"
        f"<p><del class=price>$39.00</del> <span class=price>{price}</span></p>"
        f"<p>Shipping: $4.95</p><p>Art. no. {code}</p>{stock}{more}"
        f"<p>A sturdy lamp that lights a desk of any size.</p></div></main>{CAROUSEL}</body></html>"
    )


def kettle(name, price, code):
    return (
        f"<html lang=de><head><title>{name}</title></head><body><div id=kopf>Küchenladen</div>"
        f"<div id=ware><h1>{name}</h1><div class=preis>{price}</div><table>"
        f"<tr><th>Artikelnummer<td>{code}<tr><th>Farbe<td>weiß</table><b>Ausverkauft</b></div>"
    )


def save(folder, **pages):
    folder.mkdir(exist_ok=True)
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder


def ask(pages, fields, **options):
    records = schemafilter.extract(pages, fields=fields, visual="off", **options)
    assert not records.failures
    return [{key: value for key, value in one.items() if key[0] != "_"} for one in records]


def test_one_page_gives_the_main_products_current_values(tmp_path):
    assert ask(save(tmp_path, one=lamp()), "name,price,sku,availability") == [
        {"name": "Desk lamp", "price": "$24.90", "sku": "4711-B", "availability": "InStock"}
    ]


def test_several_sites_make_one_table_and_each_is_typed_by_itself(tmp_path):
    save(tmp_path, a=lamp(price="$1,299.00"), b=kettle("Wasserkocher", "1.049,90 €", "880123"))
    assert ask(tmp_path, ["sku", "price", "availability"], typed=True) == [
        {"sku": "4711-B", "price": {"amount": 1299, "currency": "$"}, "availability": "InStock"},
        {
            "sku": "880123",
            "price": {"amount": 1049.9, "currency": "€"},
            "availability": "OutOfStock",
        },
    ]


def test_a_wrapper_from_one_page_reads_the_next(tmp_path):
    names = ["name", "price", "sku", "availability"]
    schemafilter.learn(html=lamp(), fields=names, output=tmp_path / "w.json")
    wrapper = Wrapper.load(tmp_path / "w.json")
    sold_out = "<button class=buy disabled>Sold out</button>"
    (record,) = wrapper.extract(html=lamp("Floor lamp", "$80.00", "98-C", sold_out))
    assert [record[name] for name in names] == ["Floor lamp", "$80.00", "98-C", "OutOfStock"]
    with pytest.raises(schemafilter.MisfitError):
        wrapper.extract(html="<html><body><h1>Access denied</h1><p>Try later.</p></body></html>")


def test_a_missing_field_is_null_and_is_named(tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        assert ask(save(tmp_path, one=lamp()), "name,salary") == [
            {"name": "Desk lamp", "salary": None}
        ]
    assert "salary is not found, so it is null. Nearest: " in caplog.text


@pytest.mark.parametrize("stock", ["", "<button disabled>Add to cart</button>"])
def test_in_stock_needs_evidence_of_the_products_own(tmp_path, stock):
    (record,) = ask(save(tmp_path, one=lamp(stock=stock)), "price,availability")
    assert record == {"price": "$24.90", "availability": None}


def offer(price):
    data = {"@type": "Product", "offers": {"price": price, "priceCurrency": "USD"}}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(("stated", "doubts"), [("19.00", 1), ("24.9", 0)])
def test_embedded_data_that_contradicts_the_page_is_a_doubt(tmp_path, stated, doubts):
    with doubts_raised() as said:
        ask(save(tmp_path, one=lamp(head=offer(stated))), "price")
    assert (
        sum("shows '$24.90', but its embedded data says '19.00'" in str(one) for one in said)
        == doubts
    )
    assert len(said) == doubts


def test_an_embedded_price_has_its_currency(tmp_path):
    page = f"<html><head>{offer('19.00')}</head><body><h1>Desk lamp</h1></body></html>"
    assert ask(save(tmp_path, one=page), "price", typed=True) == [
        {"price": {"amount": 19, "currency": "USD"}}
    ]


def test_cents_in_their_own_element_stay_cents(tmp_path):
    (record,) = ask(save(tmp_path, one=lamp(price="$24<sup>90</sup>")), "price")
    assert record == {"price": "$24.90"}


BIRD = """<html><head><title>Red kite</title></head><body><h1>Red kite</h1>
<dl><dt>Wingspan</dt><dd>175 cm</dd><dt>Clutch size</dt><dd>2 eggs</dd></dl>
<p><b>Diet:</b> carrion and worms<br><b>First described:</b> 1758</p>
<h2>Threats</h2><ul><li>Poisoned bait</li><li>Wind turbines</li><li>Egg thieves</li></ul>
<h2>Links</h2><ul><li><a href=/a>Owls</a></li><li><a href=/b>Gulls</a></li></ul></body></html>"""


def test_names_that_no_vocabulary_knows_are_found_by_their_words(tmp_path):
    assert ask(save(tmp_path, one=BIRD), "wingspan,clutch_size,diet,threats") == [
        {
            "wingspan": "175 cm",
            "clutch_size": "2 eggs",
            "diet": "carrion and worms",
            "threats": ["Poisoned bait", "Wind turbines", "Egg thieves"],
        }
    ]


def test_a_name_that_nothing_on_the_page_speaks_for_is_null(tmp_path):
    assert ask(save(tmp_path, one=BIRD), "wingspan,song") == [{"wingspan": "175 cm", "song": None}]


def test_a_plugin_adds_a_vocabulary(tmp_path):
    class Birds:
        @hookimpl
        def register_vocabularies(self):
            return [Vocabulary("birds", [Term("food", labels=["diet", "Nahrung"])])]

    pages, registry = save(tmp_path, one=BIRD), schemafilter.load_plugins([Birds()])
    assert ask(pages, "food") != [{"food": "carrion and worms"}]
    assert ask(pages, "food", registry=registry) == [{"food": "carrion and worms"}]


def test_a_rules_file_adds_labels_and_patterns(tmp_path):
    rules = tmp_path / "birds.toml"
    rules.write_text('[fields.named_in]\nlabel = "(First)? described:"\nvalue = "<year>"\n')
    pages = save(tmp_path, one=BIRD.replace("1758", "1858"))
    assert ask(pages, "named_in", rules=rules) == [{"named_in": "1858"}]


TENDERS = [
    ("T-2031", "Resurfacing of Mill Road", "Roads Office", "3 May 2024", "28 June 2024"),
    ("T-2032", "School meals for two years", "Education Board", "7 May 2024", "5 July 2024"),
    ("T-2040", "New roof for the library", "Estates", "9 May 2024", "12 July 2024"),
    ("T-2044", "Winter gritting", "Roads Office", "21 May 2024", "2 August 2024"),
    ("T-2051", "Harbour dredging survey", "Port Trust", "30 May 2024", "9 August 2024"),
]


def tenders():
    rows = "".join(
        f"<tr><td>{no}<td><a href=/t/{no}>{what}</a><td>{who}<td>{start}<td>{end}</tr>"
        for no, what, who, start, end in TENDERS
    )
    head = "<tr><th>Tender no.<th>Subject<th>Buyer<th>Published<th>Closing date</tr>"
    return f"<html><body>{MENU}<h1>Open tenders</h1><table>{head}{rows}</table></body></html>"


def test_a_list_gives_each_name_a_column_of_its_own(tmp_path):
    records = ask(save(tmp_path, one=tenders()), "closing_date,date,title,tender_number,buyer,url")
    assert [tuple(one.values()) for one in records] == [
        (end, start, what, no, who, f"/t/{no}") for no, what, who, start, end in TENDERS
    ]


def test_a_reference_table_shows_what_the_values_are_like(tmp_path):
    (tmp_path / "known.csv").write_text("reach\n120 cm\n95 cm\n210 cm\n")
    pages = save(tmp_path, one=BIRD)
    assert ask(pages, "reach", reference=[tmp_path / "known.csv"]) == [{"reach": "175 cm"}]


def test_the_names_choose_between_two_lists(tmp_path):
    towns = ["Leith", "Oban", "Perth", "Wick", "Troon", "Nairn"]
    news = "".join(
        f"<li><a href=/n/{n}>The choir visits {town}</a><p>{n + 2} May 2024</p></li>"
        for n, town in enumerate(towns)
    )
    shop = "".join(
        f"<div class=disc><a href=/d/{n}>Live in {town}</a><i>£1{n}.00</i></div>"
        for n, town in enumerate(towns[:5])
    )
    pages = save(tmp_path, one=f"<h1>Choir</h1><ul>{news}</ul><section>{shop}</section>")
    assert ask(pages, "title,price")[0] == {"title": "Live in Leith", "price": "£10.00"}
    assert ask(pages, "title,date")[0] == {"title": "The choir visits Leith", "date": "2 May 2024"}


def test_the_names_choose_between_a_list_and_the_page(tmp_path):
    reviews = "".join(
        f"<li class=review><b class=author>{who}</b><time>{n + 2} May 2024</time>"
        f"<p>Lamp number {n} in our house, and {who} still likes the warm light.</p></li>"
        for n, who in enumerate(["Ann Reid", "Bo Lind", "Cy Okoro", "Di Marsh", "Ed Voss"])
    )
    pages = save(tmp_path, one=lamp(more=f"<ul>{reviews}</ul>"))
    assert ask(pages, "name,price") == [{"name": "Desk lamp", "price": "$24.90"}]
    assert ask(pages, "author,date")[4] == {"author": "Ed Voss", "date": "6 May 2024"}


def test_an_example_fills_its_name_and_the_others_are_found(tmp_path):
    pages = save(tmp_path, one=tenders())
    records = ask(pages, "closing_date,who", examples={"who": "Estates"})
    assert records == [{"closing_date": one[4], "who": one[2]} for one in TENDERS]


def test_a_price_is_no_article_number(tmp_path):
    cards = "".join(
        f"<li class=item><a href=/{name}>{name} tent</a><b class=item-price>€ {n}89.00</b></li>"
        for n, name in enumerate(["Dome", "Ridge", "Tunnel", "Bell"], 1)
    )
    records = ask(save(tmp_path, one=f"<ul>{cards}</ul>"), "price,sku")
    assert records == [{"price": f"€ {n}89.00", "sku": None} for n in range(1, 5)]


def test_sync_gives_the_asked_columns_of_pages_and_of_files(tmp_path):
    shop = save(tmp_path / "shop", a=lamp(), b=lamp("Floor lamp", "$80.00", "98-C"))
    export = tmp_path / "export.csv"
    export.write_text("Farbe,Preis,Artikelnummer\nrot,12 €,A-100\nblau,9 €,A-207\n", "utf-8")
    rows = schemafilter.sync([shop, export], fields=["sku", "price"], visual="off").rows
    assert [list(row.items())[-2:] for row in rows] == [
        [("sku", sku), ("price", price)]
        for sku, price in [
            ("4711-B", "$24.90"),
            ("98-C", "$80.00"),
            ("A-100", "12 €"),
            ("A-207", "9 €"),
        ]
    ]


def test_with_a_wrapper_the_names_pick_among_its_columns(tmp_path):
    wrapper = schemafilter.learn(html=lamp(), fields="name,price")
    assert ask(save(tmp_path, one=lamp()), "price,brand", wrappers=wrapper) == [
        {"price": "$24.90", "brand": None}
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("a,,b", "needs a letter"),
        ("_page", "cannot start"),
        ("a,a", "twice"),
        ("salary", "none of"),
    ],
)
def test_learn_refuses_bad_names_and_a_wrapper_of_nulls(fields, message):
    with pytest.raises(InputError, match=message):
        schemafilter.learn(html=lamp(), fields=fields)


def test_a_date_is_taken_from_the_heading_above_a_lists_records(tmp_path):
    days = {"4 May 2024": ["Leith", "Oban", "Wick"], "11 May 2024": ["Perth", "Troon", "Nairn"]}
    sections = "".join(
        f"<h2>{day}</h2><ul class=dates>"
        + "".join(
            f"<li class=gig><a href=/g/{town}>The choir in {town}</a> <i>{town} Hall</i></li>"
            for town in towns
        )
        + "</ul>"
        for day, towns in days.items()
    )
    records = ask(save(tmp_path, one=f"<h1>Concerts</h1>{sections}"), "title,date", records="list")
    assert [one["date"] for one in records] == ["4 May 2024"] * 3 + ["11 May 2024"] * 3


def test_a_name_leaves_to_another_what_that_one_cannot_do_without(tmp_path):
    acts = ["Ferry fares", "Harbour dues", "Dogs on beaches", "Market stalls", "Street music"]
    items = "".join(
        f"<li><a href=/b/{at}>BL2073{at}</a> - {act}</li>" for at, act in enumerate(acts)
    )
    records = ask(save(tmp_path, one=f"<h1>Bylaws</h1><ul>{items}</ul>"), "title,bylaw_number")
    assert records[1] == {"title": "Harbour dues", "bylaw_number": "BL20731"}


def test_a_short_number_is_a_code_under_its_own_header(tmp_path):
    acts = ["Ferry fares", "Harbour dues", "Dogs on beaches", "Market stalls"]
    rows = "".join(
        f"<tr><td>{act}<td>{at + 12}<td>2024 Gaz {at + 1440}" for at, act in enumerate(acts)
    )
    table = f"<table><tr><th>Title<th>Bylaw number<th>Gazette number{rows}</table>"
    records = ask(save(tmp_path, one=table), "title,bylaw_number")
    assert [one["bylaw_number"] for one in records] == ["12", "13", "14", "15"]


def test_a_class_that_says_old_price_in_one_word_is_not_the_price(tmp_path):
    prices = "<span class=priceold>540,00 €</span></p><p><span class=pricenew>270,00 €</span>"
    page = f"<title>Kettle</title><h1>Kettle</h1><p>{prices}</p>"
    assert ask(save(tmp_path, one=page), "price") == [{"price": "270,00 €"}]


def test_two_prices_under_one_property_are_not_read_across(tmp_path):
    prices = "<span class=special>71,90 €</span> <span class=old-price>79,90 €</span>"
    page = f"<title>Atlas</title><h1>Atlas</h1><span itemprop=price>{prices}</span>"
    assert ask(save(tmp_path, one=page), "price") == [{"price": "71,90 €"}]


def test_the_author_of_a_part_is_not_the_articles(tmp_path):
    parts = [{"@type": "ImageObject", "author": {"name": "Ida Lens"}}]
    data = json.dumps({"@type": "NewsArticle", "headline": "Ferry returns", "hasPart": parts})
    page = (
        f"<title>Ferry returns</title><script type=application/ld+json>{data}</script>"
        "<h1>Ferry returns</h1><p>Tom Quill</p><p>It sails again from Monday, twice a day.</p>"
    )
    assert ask(save(tmp_path, one=page), "title,author")[0]["author"] != "Ida Lens"


def test_words_that_every_page_adds_to_its_heading_are_no_part_of_the_name(tmp_path):
    names = ["Blue Heron", "Copper Pot", "Olive Yard", "Night Market"]
    pages = {
        f"p{at}": f"<title>{name} Menu and Prices</title><h1>{name}<br><small>Menu and Prices"
        f"</small></h1><p>Open since {1990 + at}.</p>"
        for at, name in enumerate(names)
    }
    assert [one["name"] for one in ask(save(tmp_path, **pages), "name", records="page")] == names


def test_a_column_header_is_not_the_value_of_the_header_before_it(tmp_path):
    boats = ["Grey Seal", "Morning Tide", "Kittiwake", "Salt Rose", "Puffin"]
    rows = "".join(f"<tr><td>{boat}<td>Pier {at}<td>Orkney" for at, boat in enumerate(boats))
    table = f"<table><thead><tr><th>Boat<th>Berth<th>Home port</thead>{rows}</table>"
    pages = save(tmp_path, one=f"<title>Harbour</title><h1>Harbour</h1>{table}")
    assert ask(pages, "berth", records="page")[0]["berth"] != "Home port"
    assert [one["berth"] for one in ask(pages, "berth")] == [f"Pier {at}" for at in range(5)]


def test_a_hidden_notice_is_not_the_stock(tmp_path):
    stock = "<p class=stock hidden>In stock</p><p class=stock>Sold out</p>"
    (record,) = ask(save(tmp_path, one=lamp(stock=stock)), "name,availability")
    assert record["availability"] == "OutOfStock"


def test_a_plugins_pattern_cuts_no_number(tmp_path):
    class Rooms:
        @hookimpl
        def register_vocabularies(self):
            return [
                Vocabulary("rooms", [Term("bedrooms", labels=["chambres"], pattern=r"\d{1,2}")])
            ]

    page = "<h1>Maison</h1><ul><li>5 pièces</li><li>3 chambres</li><li>117 m²</li></ul>"
    registry = schemafilter.load_plugins([Rooms()])
    assert ask(save(tmp_path, one=page), "bedrooms", registry=registry, records="page") == [
        {"bedrooms": "3"}
    ]


def test_confidence_is_high_for_a_labelled_value_and_is_kept_by_the_wrapper(tmp_path, run):
    save(tmp_path / "shop", one=kettle("Wasserkocher", "49,90 €", "880123"))
    run("learn", "shop", "--fields", "name,sku,salary", "-o", "w.json")
    record = json.loads(run("extract", "shop", "-w", "w.json", "--confidence").stdout)
    assert list(record) == ["_page", "_confidence", "name", "sku", "salary"]
    assert list(record["_confidence"]) == ["name", "sku", "salary"]
    assert all(0.7 < chance < 1 for chance in record["_confidence"].values())
