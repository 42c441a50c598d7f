import random

import pytest

from schemafilter import Comparer, Feature, Instance, Kind, SchemaType, TypeClassifier, parse_page
from schemafilter.browser.boxes import add_boxes
from schemafilter.classify.samples import Comparison, Sample
from trees import ADVERT, BOOKS, books


def instances(html, tag):
    page = parse_page(html)
    return [Instance(page, [node]) for node in page.order if node.tag == tag]


@pytest.fixture
def features(registry):
    return list(registry.features.values())


@pytest.fixture
def book(features):
    elements = instances(f"<ul id=results>{books(0, 6)}</ul>", "li")
    return TypeClassifier.learn(SchemaType(Kind.SET, elements), features)


def test_a_subtree_is_judged_with_reasons(book):
    record, advert = instances(f"<ul>{books(7, 8)}{ADVERT}</ul>", "li")
    assert book.judge(record).accepted
    assert not book.judge(advert).accepted
    assert "classes" in book.judge(advert).reasons


def test_highlights_and_a_missing_part_do_not_make_another_type(book):
    html = books(7, 8).replace("Moonstone", "<b>Moon</b>stone").replace("Wilkie Collins", "")
    assert book.judge(*instances(f"<ul>{html}</ul>", "li")).accepted


def test_paths_match_only_in_order(features):
    comparer = Comparer(features)
    html = "<div><h3>a</h3><p>b</p></div><div><h3>a</h3><p>b</p></div><div><p>b</p><h3>a</h3></div>"
    first, same, swapped = (
        Sample(comparer, [comparer.semantic_tree(instance)]) for instance in instances(html, "div")
    )
    assert Comparison(first, same).differences["path_order"] == 0
    assert Comparison(first, swapped).differences["path_order"] > 0
    assert Comparison(first, swapped).differences["foreign_paths"] == 0


def test_instances_are_found_on_a_page_with_another_layout(book):
    page = parse_page(
        "<nav><ul><li>Home</li><li>Basket</li></ul></nav>"
        f"<main><section><ol>{books(6, 8)}{ADVERT}</ol></section><ul>{books(8, 9)}</ul></main>"
    )
    assert [one.text for one in book.find(page)] == [" ".join(one) for one in BOOKS[6:9]]
    assert book.find(parse_page(f"<ul>{ADVERT}</ul><p>Nothing found</p>")) == []


def test_a_labelled_value_is_found_by_its_label(features):
    def plant(*rows):
        return "<dl>" + "".join(f"<dt>{name}</dt><dd>{size} cm</dd>" for name, size in rows)

    heights = [instances(plant(("Height", n), ("Spread", 31)), "dd")[0] for n in (20, 45)]
    height = TypeClassifier.learn(SchemaType(Kind.BASIC, heights), features)
    found = height.find(parse_page(plant(("Spread", 20), ("Height", 150))))
    assert [one.text for one in found] == ["150 cm"]


def test_clusters_do_not_depend_on_the_order(features):
    elements = instances(f"<ul>{ADVERT}{books(0, 5)}<li><h2>Results 1-5</h2></li></ul>", "li")
    for seed in range(5):
        shuffled = random.Random(seed).sample(elements, len(elements))
        kinds = TypeClassifier(Comparer(features), shuffled).clusters()
        assert list(map(set, kinds)) == [set(elements[1:6]), {elements[0]}, {elements[6]}]


def test_a_third_partys_subtree_feature_can_decide(features):
    is_sold = Feature(
        "is_sold", lambda one: float("sold" in one.nodes[0].element.attrib), "subtree", 0.01
    )
    *others, sold = instances(f"<ul>{books(0, 4)}{books(4, 5).replace('<li', '<li sold')}", "li")
    listed = SchemaType(Kind.SET, others)
    assert TypeClassifier.learn(listed, features).judge(sold).accepted
    verdict = TypeClassifier.learn(listed, [*features, is_sold]).judge(sold)
    assert (verdict.accepted, verdict.reasons[0]) == (False, "is_sold")


@pytest.mark.browser
def test_boxes_count_when_the_page_was_drawn(features):
    narrow = books(4, 5).replace("<li", '<li style="width: 60px"')
    *others, odd = instances(f"<ul>{books(0, 4)}{narrow}</ul>", "li")
    blind = TypeClassifier(Comparer(features), others).judge(odd)
    assert add_boxes([odd.page], "on")
    seeing = TypeClassifier(Comparer(features), others).judge(odd)
    assert seeing.score < blind.score
    assert "width_share" in seeing.reasons


@pytest.mark.parametrize(("opening", "label"), [("Step 2", "Step"), ("ISBN-13", "ISBN-13")])
def test_a_number_is_part_of_a_label_unless_it_counts(features, opening, label):
    page = parse_page("".join(f"<p><b>{opening}:</b> {text}</p>" for text in ("one", "two")))
    rows = SchemaType(Kind.TUPLE, [Instance(page, [node]) for node in page.body.children])
    assert TypeClassifier.learn(rows, features).label == label
