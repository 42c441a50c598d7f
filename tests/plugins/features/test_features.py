from math import exp

import pytest

from schemafilter import Box, Instance, parse_page


@pytest.mark.parametrize(
    ("name", "text", "number"),
    [
        ("letter_density", "ab 1!", 0.4),
        ("digit_density", "ab 1!", 0.2),
        ("punctuation_density", "ab 1!", 0.2),
        ("capital_start_density", "North and South Émile", 0.75),
        ("is_upper_case", "ISBN 13", 1),
        ("is_upper_case", "Isbn", 0),
    ],
)
def test_table_1_is_measured_as_the_paper_defines_it(registry, name, text, number):
    assert registry.features[name].measure(text) == number


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("https://shop.example/" + "b/" * 50, {"is_url"}),
        ("1,234.5", {"is_number"}),
        ("from 12,50 €", {"is_price"}),
        ("3rd May 2017", {"is_date"}),
        ("(415) 555-0132", {"is_phone"}),
        ("978-1591842804", {"is_isbn"}),
        ("ann@shop.example", {"is_email"}),
        ("Height:", {"is_label"}),
        ("Walden", set()),
    ],
)
def test_kinds_of_value_are_recognised(registry, text, kinds):
    features = [one for name, one in registry.features.items() if name.startswith("is_")]
    assert {one.name for one in features if one.measure(text)} == kinds


def test_table_2_is_measured_on_a_subtree(registry):
    page = parse_page("<ul>" + "".join(f"<li><b>Title {n}</b>Buy<img></li>" for n in range(3)))
    item = Instance(page, [page.body.children[0].children[0]])

    def measure(name):
        return registry.features[name].measure(item)

    shares = ("template_share", "text_node_share", "leaf_share", "decoration_share")
    assert list(map(measure, shares)) == [0.5, 0.4, 0.6, 0.2]
    assert measure("width_share") is None
    page.boxes = {page.root: Box(0, 0, 1000, 2000), item.nodes[0].element: Box(5, 5, 500, 200)}
    drawn = [exp(measure(f"{name}_share")) for name in ("width", "height", "area")]
    assert drawn == pytest.approx([0.5, 0.1, 0.05])
