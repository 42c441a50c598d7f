"""The trees that the default extractor returns."""

import pytest

from schemafilter import Instance, Kind, parse_page


@pytest.fixture
def induce(registry):
    def induce(*bodies):
        pages = [parse_page(f"<body>{body}</body>") for body in bodies]
        samples = [Instance(page, [page.body]) for page in pages]
        return [outline(one) for one in registry.extractor("fivatech").induce(samples)]

    return induce


def outline(one):
    if one.kind is Kind.BASIC:
        return one.values
    return {str(one.kind): [outline(child) for child in one.children]}


def test_a_repeat_is_a_set(induce):
    assert induce("<ul><li>a</li><li>b</li></ul>", "<ul><li>c</li><li>d</li><li>e</li></ul>") == [
        {"set": [["a", "b", "c", "d", "e"]]}
    ]


def test_a_repeat_may_be_several_siblings_long(induce):
    assert induce("<h3>a</h3><p>1</p><h3>b</h3><p>2</p><h3>c</h3><p>3</p>") == [
        {"set": [["a", "b", "c"], ["1", "2", "3"]]}
    ]


def test_neighbours_that_come_together_are_one_optional(induce):
    assert induce("<h1>a</h1><p>x</p><div>y</div>", "<h1>b</h1>") == [
        ["a", "b"], {"optional": [["x"], ["y"]]},
    ]  # fmt: skip


def test_neighbours_that_exclude_each_other_are_a_disjunction(induce):
    assert induce("<h1>a</h1><p>1</p>", "<h1>b</h1><div>x</div>", "<h1>c</h1><p>2</p>") == [
        ["a", "b", "c"], {"disjunction": [{"optional": [["1", "2"]]}, {"optional": [["x"]]}]},
    ]  # fmt: skip


def test_look_alikes_that_differ_by_position_are_fields_and_no_list(induce):
    rows = [("Oak", "12", "A tall and slow tree"), ("Ash", "7", "A pale and quick tree")]
    assert induce(*("<p>{}</p><p>{}</p><p>{}</p>".format(*row) for row in rows)) == [
        list(column) for column in zip(*rows, strict=True)
    ]


def test_rows_are_aligned_by_label(induce):
    assert induce("<p>Size: 1</p><p>Age: 2</p>", "<p>Age: 3</p><p>Size: 4</p>") in (
        [["Size: 1", "Size: 4"], ["Age: 2", "Age: 3"]],
        [["Age: 2", "Age: 3"], ["Size: 1", "Size: 4"]],
    )


def test_the_pieces_of_a_price_stay_together_beside_other_fields(induce):
    bodies = (f'$<b>{n}</b><sup>.98</sup> <a class="offers">{n} offers</a>' for n in (2, 14, 7))
    assert induce(*bodies) == [["$2.98", "$14.98", "$7.98"], ["2 offers", "14 offers", "7 offers"]]


def test_cents_without_a_point_are_not_glued_to_the_dollars(induce):
    bodies = (f"<sup>$</sup><b>{n}</b><small>{n + 50}</small>" for n in (18, 19, 20))
    assert induce(*bodies) == [["$18", "$19", "$20"], ["68", "69", "70"]]


def test_what_interrupts_a_round_is_read_once(induce):
    rounds = [f"<dt>term {n}</dt><dd>text {n}</dd>" for n in range(5)]
    rounds[2] = "<dt>term 2</dt><p>a remark</p><dd>text 2</dd>"
    assert str(induce(f"<dl>{''.join(rounds)}</dl>")).count("a remark") == 1
