import pytest

import schemafilter
from schemafilter.schema.steps import Columns
from trees import SAMPLE, a_type, each, save_tree

PAGE = (
    "<ul><li><h3>Walden</h3><i>Price</i><b>$4</b></li><li><h3>Emma</h3><i>Price</i></li>"
    "<li><h3>坊っちゃん \x9b2J</h3><i>Price</i></li>"
    "<li><h3>Ulysses</h3><i>Price</i><b>$9</b></li></ul>"
)


@pytest.fixture
def tree(tmp_path):
    parts = [
        a_type("t3", "basic", each("//h3", range(1, 5)), pages=[0]) | {"name": "title"},
        a_type("t4", "basic", each("//i", range(1, 5))),
        a_type("t5", "basic", each("//b", [1, 2])),
    ]
    return save_tree(tmp_path, [PAGE], a_type("t2", "set", each("//li", range(1, 5)), parts))


def test_a_tree_is_drawn_with_names_fill_rates_and_samples(run, tree):
    assert run("show", tree).stdout.splitlines() == [
        "              kind   count  fill  samples",
        "root          tuple      1  100%",
        "└ t2          set        4  100%",
        "  ├ t3 title  basic      4  100%  Walden | Emma | 坊っちゃん  2J",
        "  └ t5        basic      2   50%  $4 | $9",
    ]


def test_constant_text_is_shown_on_request(tree):
    shown = schemafilter.show(tree, all_types=True)
    assert [(one.id, one.samples) for one in shown.walk()][3] == ("t4", ("Price",))


def test_samples_are_cut_to_the_width(tree):
    assert schemafilter.show(tree).draw(58).splitlines()[3].endswith("Walden | Emma | 坊っち …")


def test_a_wrapper_is_shown_by_its_fields(tmp_path, registry):
    pages = SAMPLE.with_suffix("")
    schemafilter.learn([pages], visual="off", registry=registry).save(tmp_path / "shop.json")
    fields = {one.name: one for one in schemafilter.show(tmp_path / "shop.json").children}
    assert {name: one.kind for name, one in fields.items()} == {
        "title": "text",
        "url": "link",
        "author": "text",
        "price": "text",
    }
    assert (fields["price"].fill, fields["price"].samples) == (1, ("$4.50", "$12.00", "$3.25"))


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "records.json").write_text("[]")
    with pytest.raises(schemafilter.InputError, match="neither a wrapper nor a tree file"):
        schemafilter.show(tmp_path / "records.json")


def test_a_wrapper_with_steps_also_names_the_columns_that_it_gives(run, tmp_path):
    wrapper = schemafilter.Wrapper.load(SAMPLE.with_name("wrapper-1.json"))
    wrapper.with_steps([Columns({"name": "title", "isbn": None})]).save(tmp_path / "synced.json")
    rows = run("show", "synced.json").stdout.splitlines()[2:]
    assert [row.split()[1] for row in rows] == ["name", "isbn"]


def test_it_says_when_types_are_left_out(run, tree):
    assert "are left out (1). To see them: --all-types" in run("show", tree).stderr
    assert run("show", tree, "--all-types").stderr == ""
