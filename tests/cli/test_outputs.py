"""A command refuses a slip in its outputs before it writes anything."""

import shutil

import pytest

import schemafilter
from trees import SAMPLE, save_tree

WRAPPER = SAMPLE.with_name("wrapper-1.json")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["clean", SAMPLE, "-o", "-"], "not standard output"),
        (["clean", SAMPLE, "-o", "shop.json"], "which is no tree"),
        (["clean", SAMPLE, "-o", "out", "--report", "./out"], "it is named twice"),
        (["learn", "1.html", "-o", "-"], "not standard output"),
        (["learn", "1.html", "-o", "out", "--report", "out"], "it is named twice"),
        (["extract", "1.html", "-o", "out.csv", "--report", "out.csv"], "it is named twice"),
        (["edit", "shop.json", "--keep", "title", "-o", "-"], "not standard output"),
        (["edit", "shop.json", "--keep", "title", "-o", "1.html"], "which is no wrapper"),
    ],
)
def test_nothing_is_written(run, tmp_path, args, message):
    shutil.copy(WRAPPER, tmp_path / "shop.json")
    (tmp_path / "1.html").write_text("<p>Walden")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    done = run(*args)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_tree_of_plain_text_gives_no_wrapper(tmp_path):
    tree = save_tree(tmp_path, ["<p>Emma"], {"kind": "basic", "instances": [{"text": "Emma"}]})
    with pytest.raises(schemafilter.InputError, match='needs instances with an "xpath"'):
        schemafilter.clean(tree, wrapper=tmp_path / "shop.json", visual="off")


def test_renamings_may_be_listed_like_the_fields_to_keep(run, tmp_path):
    run("edit", WRAPPER, "--rename", "title=name,price=cost", "--keep", "name,cost", "-o", "w.json")
    assert schemafilter.Wrapper.load(tmp_path / "w.json").columns == ["name", "cost"]


def test_one_name_needs_no_list():
    assert schemafilter.edit(WRAPPER, keep="title").columns == ["title"]
    assert schemafilter.clean(SAMPLE, passes="none").changes == []
    changes = schemafilter.clean(SAMPLE, passes="set-filtration", visual="off").changes
    assert {change.by for change in changes} == {"set-filtration"}


def test_clean_names_the_fields_of_its_wrapper(run):
    done = run("clean", SAMPLE, "-o", "tree.json", "--wrapper", "w.json", "--visual", "off")
    assert done.stderr == "Wrote w.json with the fields title, url, price, author\n"
