import random

import pytest

from schemafilter import testing

ALIGNING = ["treealign", "roadrunner", "exalg"]
NESTING = ["roadrunner", "exalg"]


@pytest.fixture
def induce(registry):
    def induce(extractor, *records):
        html = "".join(f"<article>{record}</article>" for record in records)
        return registry.extractor(extractor).induce(testing.samples(html, "article"))

    return induce


def leaves(types):
    return [one.values for top in types for one in top.walk() if not one.children]


def test_lines_are_numbered_from_the_top_whatever_they_say(induce):
    types = induce(
        "lines",
        "<h3><a href=/1>Walden</a></h3>by <b>Thoreau</b><br>$4",
        "<a href=/2><div>Emma</div></a><p></p>$7",
    )
    assert leaves(types) == [["Walden", "Emma"], ["by Thoreau", "$7"], ["$4"], ["/1", "/2"]]


@pytest.mark.parametrize("extractor", ALIGNING)
def test_constant_text_links_and_images_are_types(induce, extractor):
    types = induce(
        extractor,
        "<a href=/1><img src=1.png>Walden</a><p><b>Price:</b> $4</p>",
        "<a href=/2><img src=2.png>Emma</a><p><b>Price:</b> $7</p>",
    )
    assert testing.outline(types) == [
        ["/1", "/2"], ["1.png", "2.png"], ["Walden", "Emma"], ["Price:", "Price:"], ["$4", "$7"],
    ]  # fmt: skip


@pytest.mark.parametrize("extractor", ALIGNING)
def test_a_highlight_does_not_break_a_sentence_but_the_templates_markup_does(induce, extractor):
    types = induce(
        extractor,
        "<p>Life by a <b>pond</b> in Concord</p><div>by <b>Ann</b> on Monday</div>",
        "<p>A <b>pond</b> and a <b>pond</b> again</p><div>by <b>Bo</b> on Friday</div>",
        "<p><b>Pond</b></p><div>by <b>Cy</b> on Sunday</div>",
    )
    assert leaves(types) == [
        ["Life by a pond in Concord", "A pond and a pond again", "Pond"],
        ["by", "by", "by"],
        ["Ann", "Bo", "Cy"],
        ["on Monday", "on Friday", "on Sunday"],
    ]


@pytest.mark.parametrize("extractor", ALIGNING)
def test_labelled_rows_align_by_their_labels(induce, extractor):
    types = induce(
        extractor,
        "<p>ISBN: <i>1</i></p><p>Pages: <i>200</i></p>",
        "<p>Pages: <i>300</i></p>",
        "<p>ISBN: <i>3</i></p>",
    )
    assert leaves(types) == [["ISBN:"] * 2, ["1", "3"], ["Pages:"] * 2, ["200", "300"]]


@pytest.mark.parametrize("extractor", NESTING)
def test_a_repeat_of_several_siblings_is_a_set_and_a_missing_part_an_optional(induce, extractor):
    types = induce(
        extractor,
        "<h3>Soup</h3><b>1</b><i>leek</i>",
        "<h3>Stew</h3><b>2</b><i>beets</i><b>3</b><i>yams</i><hr><p>Hot</p>",
        "<h3>Salad</h3><b>4</b><i>figs</i><b>5</b><i>nuts</i><b>6</b><i>pears</i><hr><p>Raw</p>",
    )
    assert testing.outline(types) == [
        ["Soup", "Stew", "Salad"],
        {"set": [list("123456"), ["leek", "beets", "yams", "figs", "nuts", "pears"]]},
        {"optional": [["Hot", "Raw"]]},
    ]
    assert [one.parent.nodes[0].children[0].text for one in types[1].instances] == [
        "Soup", "Stew", "Stew", "Salad", "Salad", "Salad",
    ]  # fmt: skip


@pytest.mark.parametrize("extractor", NESTING)
def test_sets_nest(induce, extractor):
    types = induce(
        extractor,
        "<div><h4>A</h4><i>1</i></div>",
        "<div><h4>B</h4><i>2</i><i>3</i></div><div><h4>C</h4><i>4</i></div>",
    )
    assert testing.outline(types) == [{"set": [["A", "B", "C"], {"set": [["1", "2", "3", "4"]]}]}]


def test_treealign_waits_until_the_seed_shows_where_a_node_belongs(induce):
    # Whether h2 goes before or after h3 is open until the last record has been seen.
    types = induce(
        "treealign",
        "<h1>a1</h1><h3>c1</h3><h4>d1<br><br><br></h4>",
        "<h1>a2</h1><h2>b2</h2><h4>d2<br></h4>",
        "<h1>a3</h1><h2>b3</h2><h3>c3</h3>",
    )
    assert leaves(types) == [["a1", "a2", "a3"], ["b2", "b3"], ["c1", "c3"], ["d1", "d2"]]


def test_exalg_tells_equal_tags_apart_by_what_they_hold(induce):
    types = induce(
        "exalg",
        "<div><h3>Walden</h3></div><div>a</div>",
        "<div>b</div><div><h3>Emma</h3></div>",
        "<div><h3>Nature</h3></div>",
    )
    assert ["Walden", "Emma", "Nature"] in leaves(types)


@pytest.mark.parametrize("extractor", ALIGNING)
@pytest.mark.parametrize("seed", range(10))
def test_a_random_template_gives_its_data_back(induce, extractor, seed):
    rng = random.Random(seed)
    fields = [(rng.choice(["p", "div", "h3"]), rng.random() < 0.4) for _ in range(6)]
    rows = [
        {k: f"v{n}.{k}" for k, (_, rare) in enumerate(fields) if not rare or rng.random() < 0.6}
        for n in range(12)
    ]
    records = [
        "".join(f"<{fields[k][0]} class=f{k}>{text}</{fields[k][0]}>" for k, text in row.items())
        for row in [dict.fromkeys(range(6), "first"), *rows]
    ]
    columns = [["first", *(row[k] for row in rows if k in row)] for k in range(6)]
    assert leaves(induce(extractor, *records)) == columns


@pytest.mark.parametrize("extractor", ["lines", *ALIGNING])
def test_tag_soup_gives_a_valid_tree_that_holds_every_word(registry, induce, extractor):
    rng = random.Random(1)
    words = []

    def soup(depth, width):
        parts = []
        for tag in rng.choices(["div", "span", "b", "section", ""], k=rng.randint(0, width)):
            words.append(f"w{len(words)}")
            parts.append(
                f"<{tag}> {words[-1]} {soup(depth - 1, 3)}</{tag}>"
                if tag and depth
                else f" {words[-1]} "
            )
        return "".join(parts)

    records = [soup(2, width) for width in (3, 5, 8, 8, 8, 120, 120)]
    found = " ".join(value for values in leaves(induce(extractor, *records)) for value in values)
    assert sorted(found.split()) == sorted(words)
    testing.check_extractor(registry.extractor(extractor), records)
