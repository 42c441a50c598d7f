import json

import pytest

import schemafilter
from schemafilter import InputError, Instance, Kind, SchemaType, Source
from schemafilter.schema.treefile import read_tree, write_tree
from trees import SAMPLE, a_type, books, each, save_tree

PAGE = (
    "<title>Shop</title><dl><dt>Walden</dt> by <dd>Thoreau</dd><dt>Emma</dt><dd>Austen</dd></dl>"
    "<p>Price <b>now</b> $4 <a href='/buy'>Buy</a><o:p>Soon</o:p><img data-src='/c.png'></p>"
    "<table><tr><td><table><tbody><tr><td>deep</td></tr></tbody></table></td></tr></table>"
)


def read_one(tmp_path, **instance):
    given = {"id": "t", "kind": "basic", "instances": [{"page": 0, **instance}]}
    return read_tree(save_tree(tmp_path, [PAGE], given)).root.children[0].instances[0]


def test_the_sample_of_format_1_opens():
    source = read_tree(SAMPLE)
    assert [(one.id, one.kind, len(one.instances)) for one in source.root.walk()] == [
        ("t1", "tuple", 2),
        ("t2", "set", 8),
        ("t3", "tuple", 2),
    ]
    assert source.root.children[1].values[0] == "Persuasion Jane Austen $6.80"


@pytest.mark.parametrize(
    ("instance", "text"),
    [
        ({"xpath": "//dt[1]", "span": 2}, "Walden by Thoreau"),
        ({"xpath": "//p/text()[2]"}, "$4"),
        ({"xpath": "//a/@href"}, "/buy"),
        ({"xpath": "//title"}, "Shop"),
        ({"text": "just text"}, "just text"),
        ({"xpath": "/html/body/table/tbody/tr/td/table/tbody/tr/td"}, "deep"),
        ({"xpath": "/html/body/table/tr/td/table/tr[1]/td"}, "deep"),
    ],
)
def test_an_instance_is_found_however_it_is_addressed(tmp_path, instance, text):
    assert read_one(tmp_path, **instance).text == text


def test_an_instance_belongs_to_the_parent_that_holds_it(tmp_path):
    prices = a_type("price", "basic", each("//p[@class='price']", [2, 1]))
    maybe = {"id": "maybe", "kind": "optional", "children": [prices]}
    listed = a_type("books", "set", each("//li", [1, 2, 3]), [maybe])
    root = read_tree(save_tree(tmp_path, [f"<ul>{books(0, 3)}</ul>"], listed)).root
    (listed,) = root.children
    (prices,) = listed.children[0].children
    assert prices.values == ["$4.50", "$12.00"]
    assert [one.parent.parent for one in prices.instances] == listed.instances[:2]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kind": "sett"}, "root.children[0].kind: there is no kind 'sett'. Did you mean 'set'?"),
        ({}, "root.children[0].kind: must be a string, but is missing"),
        ({"kind": "set", "id": "root"}, "root.children[0].id: 'root' is already the id of root"),
        ({"kind": "set", "instances": "a"}, 'instances: must be a list, but is "a"'),
        (a_type("t", "set", ["//dl"], pages=[1]), "instances[0].page: there is no page 1"),
        (
            a_type("t", "set", ["//dl", "//ol"]),
            "instances[1].xpath: the XPath '//ol' finds nothing",
        ),
        (a_type("t", "set", ["//dt"]), "finds 2 nodes, not one"),
        (a_type("t", "set", ["//dt["]), "is not valid"),
        (a_type("t", "set", ["count(//dt)"]), "computes a value"),
        (
            {"kind": "set", "instances": [{"xpath": "//dt[2]", "span": 3}]},
            "instances[0].span: there is no run of 3 siblings",
        ),
        (
            a_type("t", "tuple", ["//dl"], [a_type("u", "basic", ["//b"])]),
            "children[0].children[0].instances[0]: it lies outside every instance",
        ),
    ],
)
def test_a_bad_tree_is_refused_with_the_place_in_the_file(tmp_path, given, message):
    with pytest.raises(InputError, match=r"tree\.json: root\.") as caught:
        read_tree(save_tree(tmp_path, [PAGE], given))
    assert message in str(caught.value)


def test_a_missing_page_is_named(tmp_path):
    tree = save_tree(tmp_path, [PAGE, PAGE])
    (tmp_path / "tree-1.html").unlink()
    with pytest.raises(InputError, match=r"pages\[1\]: .*tree-1\.html"):
        read_tree(tree)


def test_a_misspelt_key_gets_a_warning(tmp_path, caplog):
    read_tree(save_tree(tmp_path, [PAGE], {"kind": "set", "instance": []}))
    assert "root.children[0]: a type has no key 'instance'" in caplog.text


def test_given_instances_are_written_as_they_were_and_pages_stay_reachable(tmp_path):
    given = {"page": 0, "xpath": "//dt[ 1 ]", "span": 2, "confidence": 0.8}
    tree = save_tree(tmp_path, [PAGE], {"id": "t", "kind": "set", "instances": [given]})
    write_tree(read_tree(tree), tmp_path / "out" / "copy.json")
    assert json.loads((tmp_path / "out" / "copy.json").read_text()) == {
        "format": "schemafilter-tree/1",
        "pages": ["../tree-0.html"],
        "root": {
            "id": "root",
            "kind": "tuple",
            "children": [{"id": "t", "kind": "set", "instances": [given]}],
        },
        "changes": [],
    }


def test_every_kind_of_instance_survives_writing_and_reading(tmp_path):
    (page,) = read_tree(save_tree(tmp_path, [PAGE])).pages
    whole = Instance(page, [page.body])
    terms, line = (node.children for node in page.body.children[:2])
    instances = [
        whole.child(*terms[:3]),
        whole.child(*terms[1:3]),
        whole.child(*line[:3]),
        whole.child(line[2]),
        whole.child(line[3], attribute="href"),
        whole.child(line[4]),
        whole.child(line[5], attribute="src"),
        Instance(page, [line[0]], whole, text="Pri"),
    ]
    root = SchemaType(Kind.TUPLE, [whole], [SchemaType(Kind.BASIC, [one]) for one in instances])
    write_tree(Source("shop", root, [page]), tmp_path / "copy.json")
    assert [one.values[0] for one in read_tree(tmp_path / "copy.json").root.children] == [
        *("Walden by Thoreau", "by Thoreau", "Price now $4", "$4", "/buy", "Soon", "/c.png", "Pri")
    ]


def test_a_learnt_tree_can_be_read_and_is_already_clean(tmp_path, registry):
    pages = [tmp_path / f"{number}.html" for number in (0, 1)]
    for number, page in enumerate(pages):
        menu = "<p><a href=/m>Past month</a><hr><a href=/y>Past year</a></p>"
        page.write_text(f"{menu}<ul>{books(4 * number, 4 * number + 4)}</ul>", encoding="utf-8")
    schemafilter.learn(pages, tree=tmp_path / "tree.json", visual="off", registry=registry)
    cleaning = schemafilter.clean(tmp_path / "tree.json", visual="off", registry=registry)
    assert cleaning.changes == []
    prices = next(one for one in cleaning.source.root.walk() if one.name == "price")
    assert prices.values[:2] == ["$4.50", "$12.00"]


def test_likely_slips_are_warned_of_once_with_their_place(tmp_path, caplog):
    term = {"page": 0, "xpath": "//dt[1]", "spans": 2, "confidence": 0.9}
    path = save_tree(tmp_path, [PAGE], {"kind": "set", "instances": [term] * 3})
    path.write_text(json.dumps(json.loads(path.read_text()) | {"producer": "mine"}))
    read_tree(path)
    assert [message.removeprefix(f"{path}: ") for message in caplog.messages] == [
        "a tree file has no key 'producer', so it is left out",
        "root.children[0].instances[0]: 'spans' has no effect. Did you mean 'span'?",
        "root.children[0].instances[1]: its type lists this instance twice",
    ]
