"""Records and facts that pages hold only in JSON-LD, microdata, meta tags and scripts."""

import json

import pytest

import schemafilter
from schemafilter import InputError, MisfitError, Wrapper
from schemafilter.doubts import doubts_raised
from sites import BOOKS, FIRST, SECOND, THIRD, as_records, learn, listing, one_go, records, shell

MENU = [{"label": f"Department {n}", "href": f"/d/{n}"} for n in range(40)]
PHRASES = [{"key": f"basket.step{n}", "text": f"Go on to step {n} of the order"} for n in range(50)]


def objects(books):
    return [{"title": title, "author": author, "price": price} for title, author, price in books]


def app(data, form='<script id="__NEXT_DATA__" type="application/json">{}</script>'):
    return shell('<h1>Books</h1><div id="app"></div>' + form.format(json.dumps(data)))


def state(books):
    page = {"results": objects(books), "total": 12}
    return {"menu": MENU, "i18n": {"en": PHRASES}, "props": {"pageProps": page}}


@pytest.mark.parametrize(
    "form",
    [
        '<script id="__NEXT_DATA__" type="application/json">{}</script>',
        '<script type="application/json"><!--{}--></script>',
        "<script>window.__STATE__ = {};</script>",
        "<script>var x = 1;window['__DATA__']={}\nstart()</script>",
        "<script>\n  // The first results.\n  const results = {}</script>",
    ],
)
def test_a_list_that_is_only_in_json_is_the_records(form):
    wrapper = learn(app(state(FIRST), form))
    assert records(wrapper, app(state(THIRD), form)) == as_records(THIRD)


def test_javascript_literals_are_read_without_running_them():
    def page(books):
        items = "".join(
            f"{{title:'{t}', author:`{a}`, price:'{p}', old: undefined,}}," for t, a, p in books
        )
        return shell(
            f"<script>window.shop = {{boom: function() {{ x() }}, items: [{items}]}}</script>"
        )

    assert one_go(page(FIRST), page(SECOND)) == as_records(FIRST + SECOND)


def test_json_in_a_string_is_read():
    page = app(json.dumps(state(FIRST)), "<script>window.__STATE__ = JSON.parse({});</script>")
    assert one_go(page) == as_records(FIRST)


@pytest.mark.parametrize(
    "shape",
    [
        lambda rows: {"search": {"edges": [{"cursor": r["title"][::-1], "node": r} for r in rows]}},
        lambda rows: {
            "books": {"byId": {str(len(r["title"]) * 91 + n): r for n, r in enumerate(rows)}}
        },
        lambda rows: {f"Book:{r['title']}": {"__typename": "Book", **r} for r in rows},
        lambda rows: {"shelves": [{"items": rows[:1]}, {"items": rows[1:]}]},
    ],
    ids=["edges", "by id", "normalised cache", "in sections"],
)
def test_the_usual_shapes_of_a_list_give_the_same_records(shape):
    wrapper = learn(app(shape(objects(FIRST))), app(shape(objects(SECOND))))
    found = records(wrapper, app(shape(objects(THIRD))))
    assert [{k: v for k, v in row.items() if k != "key"} for row in found] == as_records(THIRD)


def test_a_json_ld_item_list_is_the_records():
    def page(books):
        items = [
            {
                "@type": "ListItem",
                "position": n,
                "item": {"name": title, "offers": {"price": price}},
            }
            for n, (title, _, price) in enumerate(books)
        ]
        data = {"@type": "ItemList", "itemListElement": items}
        return app(data, '<script type="application/ld+json">{}</script>')

    assert one_go(page(FIRST)) == [{"name": title, "price": price} for title, _, price in FIRST]


def test_nested_keys_lists_and_addresses_become_fields():
    rows = [
        {
            "name": title,
            "path": f"/b/{n}",
            "author": {"name": author, "born": 1800 + n},
            "blurb": f"<p>Salt &amp; <b>pepper</b> {n}</p>",
            "tags": [f"tag{n}"],
            "editions": [{"format": "cloth", "pages": 90 + n}, {"format": "paper", "pages": 80}],
            "tracking": {"slot": n},
            "cover": {"url": f"/c/{n}.jpg", "width": 80},
        }
        for n, (title, author, _) in enumerate(FIRST)
    ]
    wrapper = learn(app({"items": rows}), base_url="https://shop.example/all")
    assert records(wrapper, app({"items": rows}))[0] == {
        "name": "Walden",
        "url": "https://shop.example/b/0",
        "author": "Henry Thoreau",
        "author_born": "1800",
        "blurb": "Salt & pepper 0",
        "tags": ["tag0"],
        "editions": [{"format": "cloth", "pages": "90"}, {"format": "paper", "pages": "80"}],
        "image": "https://shop.example/c/0.jpg",
    }


def test_numbers_stay_as_they_are_written():
    rows = ",".join(
        f'{{"title": "{t}", "price": {p[1:]}, "id": 9007199254740993{n}}}'
        for n, (t, _, p) in enumerate(FIRST)
    )
    (first, *_) = one_go(shell(f"<script>list = [{rows}]</script>"))
    assert first == {"title": "Walden", "price": "4.50", "id": "90071992547409930"}


def test_a_list_that_is_shown_is_read_as_it_is_shown():
    head = f"<script>window.state = {json.dumps(state(FIRST))}</script>"
    wrapper = learn(listing(FIRST, head=head))
    assert records(wrapper, listing(THIRD)) == as_records(THIRD)


def test_keys_that_are_plumbing_elsewhere_may_be_data():
    dishes = [{"name": t, "price": p, "style": a} for t, a, p in FIRST]
    assert one_go(app({"menu": dishes})) == dishes


def test_the_products_of_a_category_are_the_records():
    category = {"name": "Novels", "about": "Long stories in prose", "slug": "novels"}
    assert one_go(app({**category, "products": objects(FIRST)})) == as_records(FIRST)


def test_a_list_beside_a_record_that_is_shown_is_not_taken():
    def page(n):
        return detail(n, f"<script>more = {json.dumps(objects(BOOKS[n + 1 :]))}</script>")

    assert [one["price"] for one in one_go(page(0), page(1))] == ["$4.50", "$9.99"]


def test_results_under_a_long_introduction_are_the_records():
    intro = "".join(f"<p>Part {n} of a long story about our shop.</p>" for n in range(12))
    found = one_go(app({"results": objects(BOOKS)}).replace("<h1>", f"{intro}<h1>"))
    assert found == as_records(BOOKS)


@pytest.mark.parametrize(
    "script",
    [
        "a = " + "[" * 5000,
        "a = {b: 'open",
        "a = JSON.parse('{",
        "a={;" * 5000,
        'a = {"\\ud800": "\\u0000"}',
    ],
    ids=["deep", "open string", "open call", "many", "odd characters"],
)
def test_a_broken_script_does_no_harm(script):
    assert one_go(listing(FIRST, head=f"<script>{script}</script>")) == as_records(FIRST)


def test_menus_and_translations_are_no_records():
    with pytest.raises(InputError, match="empty shell"):
        learn(app({"menu": MENU, "i18n": PHRASES}))


def test_two_lists_of_a_size_are_a_doubt_that_region_settles():
    page = app({"new": objects(FIRST), "used": objects(SECOND)})
    with doubts_raised() as heard:
        taken = one_go(page)
    assert "--region 2" in str(heard[0])
    both = [taken, one_go(page, region=2)]
    assert both in (
        [as_records(FIRST), as_records(SECOND)],
        [as_records(SECOND), as_records(FIRST)],
    )


def test_an_example_picks_the_list_and_its_fields():
    page = app({"new": objects(FIRST), "used": objects(SECOND)})
    assert one_go(page, examples={"by": "Jane Austen"}) == [
        {"title": title, "price": price, "by": author} for title, author, price in SECOND
    ]


def test_an_empty_list_is_no_results_and_a_lost_one_is_a_misfit():
    wrapper = learn(app(state(FIRST)))
    assert records(wrapper, app(state([]))) == []
    with pytest.raises(MisfitError, match=r"pageProps\.results is gone"):
        records(wrapper, app({"props": {}}))
    with pytest.raises(MisfitError, match=r"keys in .* have changed"):
        records(wrapper, app({"props": {"pageProps": {"results": MENU}}}))


def test_an_app_with_one_object_a_page_gives_one_record_a_page():
    pages = [
        app({"props": {"book": {**one, "related": objects(BOOKS[n + 4 : n + 8])}}})
        for n, one in enumerate(objects(FIRST))
    ]
    found = one_go(*pages)
    assert [{key: one[key] for key in ("title", "price", "author")} for one in found] == as_records(
        FIRST
    )


def test_an_embedded_page_record_has_its_address_as_url():
    def page(n):
        link = f'<link rel="canonical" href="https://shop.example/b/{n}">'
        return app({"book": objects(BOOKS)[n]}).replace("</head>", f"{link}</head>")

    (record,) = records(learn(page(0), page(1)), page(2))
    assert record == {**as_records(BOOKS)[2], "url": "https://shop.example/b/2"}


def detail(number, head="", extra=""):
    title, author, price = BOOKS[number]
    return shell(
        f'<h1>{title}</h1><p class="author">{author}</p><p class="price">{price}</p>{extra}', head
    )


def json_ld(number):
    title, author, price = BOOKS[number]
    stock = "https://schema.org/" + ("InStock", "OutOfStock")[number % 2]
    graph = [
        {"@type": "WebSite", "name": "The Shop", "url": "https://shop.example"},
        {"@type": "BreadcrumbList", "itemListElement": [{"name": "All"}, {"name": title}]},
        {"@type": "Person", "@id": "#by", "name": author},
        {
            "@type": "Product",
            "name": title,
            "sku": f"B-{number}07",
            "author": {"@id": "#by"},
            "offers": [{"price": float(price[1:]), "availability": stock}],
        },
    ]
    return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'


def with_facts(number):
    _, author, price = BOOKS[number]
    stock = ("InStock", "OutOfStock")[number % 2]
    return {"price": price, "author": author, "sku": f"B-{number}07", "availability": stock}


def without_title(record):
    return {key: value for key, value in record.items() if key not in ("title", "name")}


def microdata(number):
    facts = with_facts(number)
    return detail(
        number,
        extra=f'<div itemscope itemtype="https://schema.org/Product"><meta itemprop="sku" content="'
        f'{facts["sku"]}"><div itemprop="offers" itemscope><link itemprop="availability"'
        f' href="https://schema.org/{facts["availability"]}"></div></div>',
    )


def open_graph(number):
    facts = with_facts(number)
    tags = {
        "og:title": f"{BOOKS[number][0]} | Old and new books at The Shop",
        "og:site_name": "The Shop",
        "csrf-token": f"x{number}y",
        "product:price:amount": facts["price"][1:],
        "product:sku": facts["sku"],
        "product:availability": facts["availability"],
    }
    return detail(number, "".join(f'<meta property="{k}" content="{v}">' for k, v in tags.items()))


def script_state(number):
    product = {"name": BOOKS[number][0], **with_facts(number), "analytics": {"hit": number}}
    data = {"visitor": {"name": f"Guest {number}", "seen": number}, "product": product}
    tracker = f'dataLayer = [{{"name": "{BOOKS[number][0]}", "pageId": {number}}}];'
    return detail(number, f"<script>{tracker} window.__STATE__ = {json.dumps(data)}</script>")


@pytest.mark.parametrize(
    "page",
    [lambda n: detail(n, json_ld(n)), microdata, open_graph, script_state],
    ids=["JSON-LD", "microdata", "OpenGraph", "script"],
)
def test_a_page_record_gains_only_the_facts_that_it_does_not_show(page):
    wrapper = learn(*map(page, range(3)), records="page")
    assert [without_title(one) for one in records(wrapper, page(7))] == [with_facts(7)]
    assert len(wrapper.columns) == 5


def test_a_page_without_its_json_ld_still_gives_what_it_shows():
    wrapper = learn(*(detail(n, json_ld(n)) for n in range(3)))
    (record,) = records(wrapper, detail(7, '<script type="application/ld+json">{"a": </script>'))
    assert (record["price"], record["sku"]) == ("$12.30", None)


def test_additional_properties_go_by_their_own_names():
    def page(n):
        pairs = [{"name": "Pages", "value": 300 + n}, {"name": "Shelf", "value": "ABC"[n]}]
        data = json.dumps({"@type": "Book", "additionalProperty": pairs})
        return detail(n, f'<script type="application/ld+json">{data}</script>')

    assert [(one["pages"], one["shelf"]) for one in one_go(page(0), page(1))][1] == ("301", "B")


def test_a_code_inside_an_address_is_still_a_fact():
    pages = [detail(n, json_ld(n), f'<img src="/i/B-{n}07.jpg">') for n in range(3)]
    assert [one["sku"] for one in one_go(*pages)] == ["B-007", "B-107", "B-207"]


def test_an_example_may_be_an_embedded_fact():
    pages = [detail(n, json_ld(n)) for n in range(3)]
    found = one_go(*pages, fields="code,cost", examples={"code": "B-007", "cost": "$4.50"})
    assert [list(one.items()) for one in found][2] == [("code", "B-207"), ("cost", "$7.25")]


def save(folder, pages):
    folder.mkdir()
    for number, page in enumerate(pages):
        (folder / f"{number}.html").write_text(page, "utf-8")
    return folder


def test_an_embedded_list_is_saved_checked_and_repaired(tmp_path, registry):
    old = save(tmp_path / "old", [app(state(books)) for books in (FIRST, SECOND)])
    options = {"visual": "off", "registry": registry}
    outputs = {name: tmp_path / f"{name}.json" for name in ("output", "tree")}
    schemafilter.learn(old, report=tmp_path / "report.html", **outputs, **options)
    assert "Henry Thoreau" in (tmp_path / "report.html").read_text("utf-8")
    schemafilter.clean(outputs["tree"], tmp_path / "cleaned.json", **options)
    assert json.loads(outputs["output"].read_bytes())["format"] == "schemafilter-wrapper/3"
    wrapper = Wrapper.load(outputs["output"])
    assert schemafilter.check(old, wrapper=wrapper, registry=registry).passed

    def moved(books):
        return app({"hits": [{"cost": p, "by": {"name": a}, "name": t} for t, a, p in books]})

    new = save(tmp_path / "new", map(moved, (FIRST, SECOND)))
    assert not schemafilter.check(new, wrapper=wrapper, registry=registry).passed
    repaired = schemafilter.repair(new, wrapper, registry=registry).wrapper
    assert records(repaired, moved(THIRD)) == as_records(THIRD)


def test_a_fact_that_moves_fails_the_check_and_is_repaired(tmp_path, registry):
    wrapper = learn(*(detail(n, json_ld(n)) for n in range(8)))
    new = save(tmp_path / "new", map(open_graph, range(8)))
    assert not schemafilter.check(new, wrapper=wrapper, registry=registry).passed
    repaired = schemafilter.repair(new, wrapper, registry=registry).wrapper
    assert without_title(records(repaired, open_graph(9))[0]) == with_facts(9)


def extractor_of(value_of):
    """A stranger's extractor, which gives texts without nodes."""

    def induce(samples):
        rows = schemafilter.SchemaType(schemafilter.Kind.SET)
        writers = schemafilter.SchemaType(schemafilter.Kind.BASIC, name="writer")
        for sample in samples:
            facts = schemafilter.facts_of(sample.page)
            for author in facts["script:__NEXT_DATA__.props.pageProps.results.author"]:
                rows.instances.append(row := schemafilter.Instance(parent=sample, text=author))
                writers.instances.append(schemafilter.Instance(parent=row, text=value_of(author)))
        rows.children = [writers]
        return [rows]

    class Plugin:
        @schemafilter.hookimpl
        def register_extractors(self):
            return [schemafilter.Extractor("writers", induce)]

    return {"registry": schemafilter.load_plugins([Plugin()]), "extractor": "writers"}


def test_what_an_extractor_takes_from_json_is_read_again_without_it():
    wrapper = learn(app(state(FIRST)), **extractor_of(str))
    assert records(wrapper, app(state(THIRD))) == [{"writer": author} for _, author, _ in THIRD]


def test_an_extractor_whose_values_are_nowhere_on_the_page_is_refused():
    with pytest.raises(InputError, match="'Dr Henry Thoreau' that a wrapper could not read again"):
        learn(app(state(FIRST)), **extractor_of("Dr {}".format))
