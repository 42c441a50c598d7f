"""What the commands refuse: to replace a file of another kind, and pages beyond the limits."""

import json

import pytest

import schemafilter
from generated_shop import books, items, page
from schemafilter import Baseline, InputError

OTHERS = ['{"title": "Vertigo"}\n{"title": "Ran"}\n', "title\nRan\n", "<p>Ran</p>", "[1]"]


@pytest.mark.parametrize("content", OTHERS)
def test_other_files_are_not_replaced(content, shop_wrapper, registry, tmp_path):
    (target := tmp_path / "mine").write_text(content)
    with pytest.raises(InputError, match="which is no baseline"):
        schemafilter.baseline(books(20), target, registry=registry)
    with pytest.raises(InputError, match="which is no wrapper"):
        schemafilter.repair([], shop_wrapper, target, overwrite=True, registry=registry)
    assert target.read_text() == content


def test_a_wrapper_is_no_baseline_although_it_holds_one(shop_wrapper, registry, tmp_path):
    shop_wrapper.save(target := tmp_path / "shop.json")
    target.write_text(json.dumps(json.loads(target.read_text()), sort_keys=True))
    with pytest.raises(InputError, match="which is no baseline"):
        schemafilter.baseline(books(20), target, registry=registry)


@pytest.mark.parametrize("kept", [0, 100, None])
def test_a_baseline_is_learnt_afresh_even_if_damaged(kept, registry, tmp_path):
    schemafilter.baseline(books(20), target := tmp_path / "baseline.json", registry=registry)
    target.write_text(target.read_text()[:kept])
    schemafilter.baseline(books(25), target, registry=registry)
    assert Baseline.load(target, registry).records == 25


@pytest.mark.parametrize(
    "command", ["check -w shop.json", "repair -w shop.json -o new.json", "sync -o table"]
)
def test_the_page_limits_can_be_set(command, shop_wrapper, run, tmp_path):
    shop_wrapper.save(tmp_path / "shop.json")
    (tmp_path / "1.html").write_text(page(items(books(12))))
    done = run(*command.split(), "1.html", "--max-page-bytes", "100")
    assert done.returncode == 2
    assert "--max-page-bytes" in done.stderr
