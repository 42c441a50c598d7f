"""A command refuses a slip in its outputs before it writes anything."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import schemafilter
from generated_shop import books, items, page
from schemafilter.tables.write import write_records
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


@pytest.fixture
def shop(tmp_path, monkeypatch, shop_wrapper):
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    for number in (0, 1):
        Path(f"pages/{number}.html").write_text(page(items(books(12, number))))
    shop_wrapper.save("shop.json")
    return tmp_path


def contents(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


@pytest.mark.parametrize(
    ("write", "what"),
    [
        (lambda: extract("pages", "shop.json", "pages/1.html", format="csv"), "one of the inputs"),
        (lambda: extract("pages", "shop.json", "link.csv"), "one of the inputs"),
        (lambda: extract("pages.zip", "shop.json", "pages.zip", format="csv"), "one of the inputs"),
        (lambda: extract("pages", output="shop.json"), "a wrapper"),
        (lambda: extract("pages", output="sorted.json"), "a wrapper"),
        (lambda: extract("pages", "shop.json", "baseline.json"), "a baseline"),
        (lambda: schemafilter.learn("pages", output="baseline.json"), "a baseline"),
        (lambda: schemafilter.learn("pages", output="books.jsonl"), "no wrapper"),
        (lambda: schemafilter.learn("pages", tree="shop.json"), "a wrapper"),
        (lambda: schemafilter.export("shop.json", to="xpath", output="shop.json"), "a wrapper"),
        (lambda: schemafilter.check("pages", wrapper="shop.json", junit="shop.json"), "a wrapper"),
    ],
)
def test_no_output_replaces_an_input_or_a_file_of_another_kind(shop, write, what):
    shutil.make_archive("pages", "zip", "pages")
    shutil.copy(SAMPLE.with_name("baseline-1.json"), "baseline.json")
    Path("link.csv").hardlink_to("pages/1.html")
    Path("books.jsonl").write_text('{"title": "Emma"}\n{"title": "Kim"}\n')
    wrapper = json.loads(Path("shop.json").read_text(encoding="utf-8"))
    Path("sorted.json").write_text(json.dumps(wrapper, sort_keys=True), encoding="utf-16")
    before = contents(shop)
    with pytest.raises(schemafilter.InputError, match=f"overwrite this file, which is .*{what}"):
        write()
    assert contents(shop) == before


def extract(pages, wrappers=(), output=None, **options):
    return schemafilter.extract(pages, wrappers=wrappers, output=output, **options)


def test_learning_over_an_edited_wrapper_says_what_is_lost(shop, caplog):
    Path("shop.json").unlink()
    schemafilter.learn("pages", output="shop.json", visual="off")
    schemafilter.learn("pages", output="shop.json", visual="off")
    assert "is replaced" not in caplog.text
    schemafilter.edit("shop.json", output="shop.json", rename={"title": "book"})
    schemafilter.learn("pages", output="shop.json", visual="off")
    assert "shop.json is replaced. The columns book are gone" in caplog.text
    schemafilter.edit("shop.json", output="shop.json", drop="title")
    schemafilter.learn("pages", output="shop.json", visual="off")
    assert "shop.json is replaced. Its edits are gone" in caplog.text


def test_a_sync_that_cannot_finish_leaves_its_folder_as_it_was(shop):
    Path("a.jsonl").write_text('{"title": "Emma"}\n')
    schemafilter.sync(["a.jsonl"], output="table")
    Path("table/wrappers").write_text("in the way")
    before = contents(shop)
    with pytest.raises(schemafilter.InputError, match="wrappers: cannot write it"):
        schemafilter.sync(["pages"], output="table", visual="off")
    assert contents(shop) == before


@pytest.mark.parametrize(
    ("name", "room"), [("a.csv", 300), ("a.parquet", 300), ("a.xlsx", 300), ("a.xlsx", 60_000)]
)
def test_a_full_disk_is_one_plain_error(shop, name, room):
    resource = pytest.importorskip("resource")
    before = contents(shop)
    command = ["-Bm", "schemafilter", "extract", *["pages"] * 20, "-w", "shop.json", "-o", name]
    done = subprocess.run(
        [sys.executable, *command],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.stderr == f"error: {name}: cannot write it (File too large)\n"
    assert (done.returncode, contents(shop)) == (2, before)


@pytest.mark.parametrize("format", ["csv", "jsonl", "table"])
def test_no_control_character_reaches_a_terminal(format, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_records([{"title": "Emma\x1b[2J\x9b2J", "tags": ["a\x07"]}], None, format)
    printed = capsys.readouterr().out
    assert "Emma" in printed
    assert not set(printed) & set("\x1b\x9b\x07")


@pytest.mark.parametrize("control", ["&#11;", "\x1b", "&#3;", "\uffff"])
def test_a_control_character_does_not_break_the_report(shop, control):
    Path("1.html").write_text(page(items(books(12))).replace("</h3>", f" a{control}x</h3>"))
    schemafilter.learn("1.html", visual="off", report="report.html")
    assert re.search("a[ \ufffd]x", Path("report.html").read_text(encoding="utf-8"))


def test_more_columns_than_a_sheet_has_are_refused(tmp_path):
    with pytest.raises(schemafilter.InputError, match="over 16,384 columns"):
        write_records([{f"c{number}": "a" for number in range(16_385)}], tmp_path / "wide.xlsx")
    assert contents(tmp_path) == {}
