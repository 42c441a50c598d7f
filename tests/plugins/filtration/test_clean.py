import json
from collections import Counter

import pytest

import schemafilter
from trees import ADVERT, BOOKS, SAMPLE, a_type, books, each, save_tree

BOTH = (0, 1)
TITLES = [title for title, *_ in BOOKS]


def listed(one):
    own = Counter(json.dumps(instance, sort_keys=True) for instance in one.get("instances", []))
    return sum(map(listed, one.get("children", [])), own)


@pytest.fixture
def clean(tmp_path, registry):
    """Clean a tree, and check that no instance is lost or doubled and a second run is idle."""

    def clean(pages, *types, root=None):
        files = save_tree(tmp_path, pages, *types, root=root), tmp_path / "out.json"
        cleaning = schemafilter.clean(*files, visual="off", registry=registry)
        before, after = (listed(json.loads(file.read_text("utf-8"))["root"]) for file in files)
        assert before == after
        assert schemafilter.clean(files[1], visual="off", registry=registry).changes == []
        return cleaning

    return clean


def outline(cleaning):
    return [(one.id, one.kind, len(one.instances)) for one in cleaning.source.root.children]


def test_a_sound_tree_is_left_alone(clean):
    menu = "<nav><a href=/>Home</a> <a href=/new>New books</a> <a href=/help>Help</a></nav>"
    cleaning = clean(
        [f"{menu}<ul>{books(0, 4)}</ul>", f"{menu}<ul>{books(4, 8)}</ul>"],
        a_type("menu", "set", each("//nav/a", [1, 2, 3]), pages=BOTH),
        a_type("books", "set", each("//li", [1, 2, 3, 4]), pages=BOTH),
    )
    assert outline(cleaning) == [("menu", "set", 6), ("books", "set", 8)]
    assert str(cleaning).endswith("Nothing to change.")


@pytest.mark.parametrize("pages", [(0,), BOTH])
def test_the_papers_pager_ends_as_numbers_and_controls(clean, pages):
    def anchors(*texts):
        return " ".join(f'<a href="?go={n}">{text}</a>' for n, text in enumerate(texts))

    html = (
        f"<div>{anchors('&lt;&lt;', 'previous', 1)} <strong>2</strong> "
        f"{anchors(*range(3, 11), 'next', '&gt;&gt;')}</div>"
    )
    cleaning = clean(
        [html] * len(pages),
        a_type("t2", "set", each("//a", [1, 2, 3]), pages=pages),
        a_type("t4", "tuple", ["//strong"], pages=pages),
        a_type("t6", "set", each("//a", range(4, 14)), pages=pages),
    )
    assert {
        one.id: one.values[: len(one.values) // len(pages)] for one in cleaning.source.root.children
    } == {
        "t2": ["<<", "previous", "next", ">>"],
        "t4": ["2"],
        "t6": ["1", *map(str, range(3, 11))],
    }


def test_figure_11_two_similar_neighbours_become_a_set(clean):
    cleaning = clean(
        [f"<h1>Old Books</h1><ul>{books(0, 2)}</ul><p>© 2024 Old Books Ltd</p>"],
        a_type("t1", "basic", ["//h1"]),
        a_type("t2", "tuple", ["//li[1]"]),
        a_type("t3", "tuple", ["//li[2]"]),
        a_type("t4", "basic", ["/html/body/p"]),
    )
    assert outline(cleaning) == [("t1", "basic", 1), ("t2", "set", 2), ("t4", "basic", 1)]
    (change,) = cleaning.changes
    assert (change.types, change.into, change.by) == (("t2", "t3"), ("t2",), "nonset-filtration")


def test_similar_plain_texts_become_a_set(clean):
    texts = {"a": "Walden", "b": "ann@shop.example", "c": "bob@mail.example", "d": "$4.50"}
    types = [{"id": n, "kind": "basic", "instances": [{"text": t}]} for n, t in texts.items()]
    assert outline(clean([], *types)) == [("a", "basic", 1), ("b", "set", 2), ("d", "basic", 1)]


@pytest.mark.parametrize("pages", [(0,), BOTH])
@pytest.mark.parametrize(
    ("row", "xpath"),
    [
        ("<p>{}: {} cm</p>", "//p"),
        ("<p><b>{}</b> {} cm</p>", "//p"),
        ("<table><tr><td>{}</td><td>{} cm</td></tr></table>", "//tr"),
        ("<dl><dt>{}</dt><dd>{} cm</dd></dl>", "//dd"),
        ("<p>{}: <span>{} cm</span></p>", "//span"),
    ],
)
def test_labelled_rows_are_never_merged(clean, row, xpath, pages):
    html = [row.format("Height", 20 + n) + row.format("Spread", 31 + n) for n in pages]
    types = [a_type(f"t{n}", "tuple", each(xpath, [n]), pages=pages) for n in (1, 2)]
    assert clean(html, *types).changes == []


@pytest.mark.parametrize(("row", "cell", "rows"), [("tr", "td", 2), ("p", "span", 5)])
def test_columns_are_never_merged(clean, row, cell, rows):
    html = "".join(
        f"<{row}><{cell}>2{n}</{cell}><{cell}>3{n}</{cell}></{row}>" for n in range(rows)
    )
    numbers = range(1, rows + 1)
    columns = [a_type(f"c{n}", "basic", each(f"//{cell}[{n}]", numbers)) for n in (1, 2)]
    table = a_type("rows", "set", each(f"//{row}", numbers), columns)
    assert clean([f"<table>{html}</table>" if row == "tr" else html], table).changes == []


@pytest.mark.parametrize(
    "row",
    [
        "<p><span>{} Likes</span><span>{} Views</span></p>",
        "<p><span>${}</span><span class=was>${}</span></p>",
    ],
)
def test_figures_with_other_words_or_markup_stay_apart(clean, row):
    types = [a_type(f"t{n}", "basic", [f"//span[{n}]"], pages=BOTH) for n in (1, 2)]
    assert clean([row.format(12, 14), row.format(25, 27)], *types).changes == []


def test_lists_under_different_labels_stay_apart(clean):
    html = "<p>Cast: <a>Ann Lee</a> <a>Bob Ray</a> Crew: <a>Cy Young</a> <a>Di Ross</a></p>"
    lists = a_type("a", "set", each("//a", [1, 2])), a_type("b", "set", each("//a", [3, 4]))
    assert clean([html], *lists).changes == []


def test_a_split_divides_the_children_too(clean):
    links = a_type("link", "basic", each("//a", [1, 2, 3, 4]))
    prices = a_type("price", "basic", each("//p[@class='price']", [1, 2, 3]))
    cleaning = clean(
        [f"<ul>{books(0, 2)}{ADVERT}{books(2, 3)}</ul>"],
        a_type("items", "set", each("//li", [1, 2, 3, 4]), [links, prices]),
    )
    items, advert = cleaning.source.root.children
    assert [(one.id, len(one.instances)) for one in items.children] == [("link", 3), ("price", 3)]
    assert (advert.kind, [one.values for one in advert.children]) == ("tuple", [advert.values])
    (change,) = cleaning.changes
    assert (change.action, change.into) == ("split", ("items", advert.id))


def test_a_set_at_the_root_can_be_split(clean):
    root = a_type("items", "set", each("//li", [1, 2, 3, 4]))
    cleaning = clean([f"<ul>{books(0, 3)}{ADVERT}</ul>"], root=root)
    assert outline(cleaning) == [("items", "set", 3), ("t1", "tuple", 1)]


def test_the_subtrees_of_merged_types_are_merged_part_by_part(clean):
    def half(name, numbers, *parts):
        children = [a_type(f"{name}{n}", "basic", each(x, numbers)) for n, x in enumerate(parts)]
        return a_type(name, "set", each("//li", numbers), children)

    title, author, price = "//h3", "//li/p[1]", "//li/p[2]"
    cleaning = clean(
        [f"<ul>{books(0, 5)}</ul>"],
        half("a", [1, 2], title, price),
        half("b", [3, 4, 5], title, author, price),
    )
    (merged,) = cleaning.source.root.children
    assert [(one.id, len(one.instances)) for one in merged.children] == [
        ("a0", 5),
        ("b1", 3),
        ("a1", 5),
    ]
    assert merged.children[0].values == TITLES[:5]


def test_a_list_in_two_containers_moves_under_their_common_ancestor(clean):
    sections = [
        a_type(
            f"box{n}", "tuple", [f"//body/*[{n}]"], [a_type(f"list{n}", "set", each("//li", at))]
        )
        for n, at in ((1, [1, 2, 3]), (2, [4, 5]))
    ]
    html = f"<section><ul>{books(0, 3)}</ul></section><div><ul>{books(3, 5)}</ul></div>"
    cleaning = clean([html], *sections)
    assert outline(cleaning) == [("list1", "set", 5), ("box1", "tuple", 1), ("box2", "tuple", 1)]
    root = cleaning.source.root
    assert {one.parent for one in root.children[0].instances} == set(root.instances)


def test_the_command_explains_its_changes_and_its_wrapper_extracts(run, tmp_path):
    done = run("clean", SAMPLE, "-o", "out.json", "--wrapper", "shop.json", "--visual", "off")
    before, after, changes = done.stdout.split("\n\n")
    assert "└ t3  tuple      2  100%  Persuasion" in before
    assert "└ t4  tuple      2  100%  Join our book club" in after
    assert "split t2 into t2, t4: 2 of its 8 elements, such as 'Join our book club" in changes
    written = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert [(one["action"], one["types"], one["into"]) for one in written["changes"]] == [
        ("split", ["t2"], ["t2", "t4"]),
        ("merge", ["t2", "t3"], ["t2"]),
    ]
    html = f'<h1>Old Books</h1><ul id="results">{books(8, 10)}{ADVERT}{books(10, 12)}</ul>'
    records = schemafilter.Wrapper.load(tmp_path / "shop.json").extract(html=html)
    assert [(one["title"], one["author"], one["price"]) for one in records] == BOOKS[8:]


def test_a_bad_tree_exits_with_2_and_writes_nothing(run, tmp_path):
    tree = save_tree(tmp_path, ["<p>a</p>"], a_type("t", "set", ["//li"]))
    done = run("clean", tree, "-o", "out.json")
    assert done.returncode == 2
    assert "root.children[0].instances[0].xpath" in done.stderr
    assert not (tmp_path / "out.json").exists()


def test_neither_a_page_nor_the_tree_is_overwritten_by_mistake(tmp_path, registry):
    page, tree = tmp_path / "page.html", tmp_path / "tree.json"
    page.write_text("<p>Walden</p>")
    root = '{"kind": "basic", "instances": [{"page": 0, "xpath": "//p"}]}'
    tree.write_text(f'{{"format": "schemafilter-tree/1", "pages": ["page.html"], "root": {root}}}')
    with pytest.raises(schemafilter.InputError, match="one of the inputs"):
        schemafilter.clean(tree, page, visual="off", registry=registry)
    with pytest.raises(schemafilter.InputError, match="but a tree"):
        schemafilter.clean(tree, wrapper=tree, visual="off", registry=registry)
    assert page.read_text() == "<p>Walden</p>"
