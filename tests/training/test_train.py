"""`train` and `evaluate`, and the model file."""

import json
import random
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

import schemafilter
from schemafilter import InputError
from schemafilter.classify.forest import Measures
from schemafilter.classify.model import SHIPPED, Model
from schemafilter.training.boosting import as_arrays

REPO = Path(__file__).parent.parent.parent
WORDS = "ash beech cedar elm fir hazel larch maple oak pine rowan yew".split()


def nursery(folder, seed):
    """A list of plants in markup of its own. Nothing on it says what the user calls the columns."""
    chance = random.Random(seed)
    item, head, cell = chance.choice(
        [("li", "h3", "p"), ("div", "h2", "span"), ("article", "b", "i")]
    )
    rows = [
        {
            "plant": f"{word.title()} {chance.choice(WORDS)}",
            "hardiness": f"H{chance.randint(1, 7)}",
            "pot": f"{chance.randint(2, 30)} litre",
        }
        for word in chance.sample(WORDS, 7)
    ]
    order = chance.sample(["hardiness", "pot"], 2)
    items = "".join(
        f"<{item}><{head}>{row['plant']}</{head}>"
        + "".join(f"<{cell} class=c{n}>{row[name]}</{cell}> " for n, name in enumerate(order))
        + f"</{item}>"
        for row in rows
    )
    folder.mkdir(parents=True)
    (folder / "1.html").write_text(f"<h1>Our trees</h1><div>{items}</div>")
    (folder / "expected.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[:3]))
    return folder


def test_ten_sites_teach_their_names_for_a_new_site(tmp_path):
    for seed in range(10):
        nursery(tmp_path / "sites" / str(seed), seed)
    new, model = nursery(tmp_path / "new", 99), tmp_path / "ours.npz"
    assert schemafilter.evaluate(new).cell_f1 == 0
    schemafilter.train(tmp_path / "sites", model)
    assert schemafilter.evaluate(new, model=model).cell_f1 > 0.8
    assert set(schemafilter.learn(new, model=model).columns) == {"plant", "hardiness", "pot"}
    bookshop = schemafilter.learn(REPO / "fixtures/sites/bookshop", model=model)
    assert {"price", "url"} <= set(bookshop.columns)
    assert not any(b"litre" in array.tobytes() for array in np.load(model).values())


def test_a_small_model_from_scratch_reads_new_sites(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(REPO / "benchmarks")
    import small_sites

    del sys.modules["small_sites"]
    for seed in range(66):
        pages = (small_sites.list_site if seed % 2 else small_sites.detail_site)(seed)
        folder = tmp_path / ("fit" if seed < 60 else "new") / str(seed)
        folder.mkdir(parents=True)
        lines = []
        for number, (page, rows) in enumerate(pages):
            (folder / f"{number}.html").write_text(page, "utf-8")
            kept = [row if seed < 60 else {"title": row["title"]} for row in rows]
            lines += [json.dumps({"_page": f"{number}.html", **row}) + "\n" for row in kept]
        (folder / "expected.jsonl").write_text("".join(lines))
    schemafilter.train(tmp_path / "fit", tmp_path / "small.npz", from_scratch=True)
    assert schemafilter.evaluate(tmp_path / "new", model=tmp_path / "small.npz").cell_f1 >= 0.6


def test_the_shipped_model_reads_the_projects_own_sites():
    """It is fitted on none of them."""
    assert schemafilter.evaluate(REPO / "fixtures/sites").cell_f1 > 0.97


def test_a_wrong_value_and_a_wrong_name_each_lower_the_figure(tmp_path, run):
    for name, old, new in (("a", "", ""), ("b", '"price"', '"cost"'), ("c", "Walden", "Emma")):
        site = shutil.copytree(REPO / "fixtures/sites/bookshop", tmp_path / "sites" / name)
        (site / "expected.jsonl").write_text(
            (site / "expected.jsonl").read_text("utf-8").replace(old, new), "utf-8"
        )
    lines = run("evaluate", "sites").stdout.splitlines()
    assert lines == [
        "1.000  sites/a",
        "0.833  sites/b (cost 0.00)",
        "0.986  sites/c (title 0.92)",
        "Cell F1 by name: 0.940",
    ]


def test_the_arrays_give_scikit_learns_scores():
    chance = np.random.default_rng(1)
    rows = chance.integers(0, 9, (600, 4)).astype(np.float32)
    right = rows[:, 0] * rows[:, 1] + chance.normal(0, 5, 600) > 15
    rows[chance.random(rows.shape) < 0.1] = np.nan
    trees = HistGradientBoostingClassifier(max_iter=20).fit(rows, right)
    scores = as_arrays(trees, tuple("abcd")).scores(Measures(tuple("dcba"), rows[:, ::-1]))
    assert scores == pytest.approx(trees.decision_function(rows), abs=1e-4)


def test_the_shipped_model_is_small_and_is_saved_as_it_was(tmp_path):
    Model.load().save(tmp_path / "again.npz")
    assert SHIPPED.stat().st_size < 5_000_000
    first, second = np.load(SHIPPED), np.load(tmp_path / "again.npz")
    assert all(np.array_equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot be read"), (b"", "no model"), (b"\x80\x04K\x01.", "no model")],
)
def test_a_file_that_is_no_model_is_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "m.npz").write_bytes(content)
    with pytest.raises(InputError, match=message):
        schemafilter.learn(html="<h1>Hello</h1>", model=tmp_path / "m.npz")


def test_a_folder_without_examples_and_examples_without_a_page_are_errors(tmp_path):
    (tmp_path / "1.html").write_text("<h1>Hello</h1><p>Nothing else is here.</p>")
    with pytest.raises(InputError, match=r"no expected\.jsonl"):
        schemafilter.train(tmp_path, tmp_path / "m.npz")
    (tmp_path / "expected.jsonl").write_text('{"plant": "Oak"}\n')
    with pytest.raises(InputError, match="no example is on"):
        schemafilter.train(tmp_path, tmp_path / "m.npz")
    assert not (tmp_path / "m.npz").exists()
