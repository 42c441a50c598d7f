"""The command, end to end."""

import json
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

import schemafilter
from sites import BOOKS, FIRST, SECOND, THIRD, listing

SITES = Path(__file__).parent.parent / "fixtures/sites"
OFF = ("--visual", "off")


@pytest.fixture
def pages(tmp_path):
    (tmp_path / "pages").mkdir()
    for number, books in enumerate((FIRST, SECOND, THIRD), 1):
        (tmp_path / f"pages/{number}.html").write_text(listing(books))
    return tmp_path / "pages"


def titles(done):
    return [json.loads(line)["title"] for line in done.stdout.splitlines()]


@pytest.mark.parametrize("site", sorted(SITES.iterdir()), ids=lambda site: site.name)
def test_each_fixture_site_gives_its_expected_records(run, site):
    done = run("extract", *sorted(page.name for page in site.glob("*.html")), *OFF, cwd=site)
    assert (done.returncode, done.stdout) == (0, (site / "expected.jsonl").read_text("utf-8"))


def test_a_wrapper_is_the_same_whatever_the_hash_seed(run, tmp_path):
    for seed in "12":
        run("learn", SITES / "bookshop", "-o", f"{seed}.json", *OFF, env={"PYTHONHASHSEED": seed})
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()


def test_a_page_of_another_template_is_named_and_the_rest_are_written(run, pages):
    posts = "".join(
        f'<article class="post"><h3>Day {n}</h3><p>It rained.</p></article>' for n in range(5)
    )
    (pages / "0.html").write_text(f'<body><section class="blog">{posts}</section></body>')
    learned = run("learn", "pages", "-o", "shop.json", *OFF)
    assert learned.returncode == 1
    assert "pages/0.html: it follows another template than pages/1.html" in learned.stderr
    done = run("extract", "pages", *OFF)
    assert (done.returncode, titles(done)) == (1, [title for title, _, _ in BOOKS])
    assert "pages/0.html: it follows another template" in done.stderr


def test_learning_from_nothing_readable_writes_nothing(run, tmp_path):
    (tmp_path / "empty.html").write_text("")
    done = run("learn", "empty.html", "missing.html", "-o", "shop.json", *OFF)
    assert done.returncode == 2
    assert "empty.html: it is empty" in done.stderr
    assert "missing.html: there is no such file" in done.stderr
    assert not (tmp_path / "shop.json").exists()


def test_learning_does_not_write_over_a_page(run, pages):
    done = run("learn", "pages", "-o", "pages/1.html", *OFF)
    assert done.returncode == 2
    assert (pages / "1.html").read_text() == listing(FIRST)


def test_many_pages_are_sampled(run, pages):
    for number in range(40):
        (pages / f"x{number}.html").write_text(listing(BOOKS[number % 9 :]))
    assert "Learning from 16 of the 43 pages" in run("learn", "pages", "-o", "w.json", *OFF).stderr


def test_the_learned_tree_can_be_shown(run, pages):
    run("learn", "pages", "-o", "shop.json", "--tree", "tree.json", *OFF)
    drawing = run("show", "tree.json").stdout
    assert "price" in drawing
    assert "$4.50" in drawing


def test_typed_gives_a_price_with_its_currency(run, pages):
    first = json.loads(run("extract", "pages", "--typed", *OFF).stdout.splitlines()[0])
    assert first["price"]["amount"] == 4.5


def test_records_go_straight_into_pandas(pages):
    frame = pandas.DataFrame(schemafilter.extract(pages, visual="off"))
    assert list(frame.columns) == ["_page", "title", "price", "author"]
    assert frame["price"][0] == "$4.50"


def test_quiet_leaves_only_the_data(run, pages):
    assert run("extract", "pages", "--quiet", *OFF).stderr == ""
    assert run("-q", "extract", "pages", *OFF).stderr == ""


def test_a_closed_pipe_makes_no_noise(pages):
    command = [sys.executable, "-m", "schemafilter", "extract", pages, "-q", *OFF]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize(
    ("args", "suggestion"),
    [
        (["extrat"], "'extract'"),
        (["extract", "pages", "--recods", "page"], "--records"),
        (["extract", "pages", "--extractor", "fivatec", *OFF], "'fivatech'"),
        (["extract", "pages", "--passes", "set-filtraton", *OFF], "'set-filtration'"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion(run, pages, args, suggestion):
    done = run(*args)
    assert done.returncode == 2
    assert suggestion in done.stderr.partition("Did you mean")[2]


def test_version_and_help(run):
    assert run("--version").stdout.startswith("schemafilter 0.")
    assert "schemafilter extract pages/" in run("--help").stdout


def test_settings_supply_options_and_the_command_line_wins(run, pages, tmp_path):
    (tmp_path / "pyproject.toml").write_text(
        '[tool.schemafilter]\nvisual = "off"\npasses = []\nmatcher = "x"\n'
        '[tool.schemafilter.extract]\nformat = "csv"\n'
    )
    assert run("extract", "pages").stdout.lstrip("\ufeff").startswith("_page,title,price,author")
    assert titles(run("extract", "pages", "--format", "jsonl"))[0] == "Walden"


def test_a_misspelt_setting_is_refused(run, pages, tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.schemafilter]\nvisal = "off"\n')
    done = run("extract", "pages")
    assert done.returncode == 2
    assert "pyproject.toml: there is no option 'visal'. Did you mean 'visual'?" in done.stderr


def test_checking_names_the_plugin_whose_feature_a_wrapper_needs(run, pages, tmp_path):
    (tmp_path / "vowels.py").write_text(
        "from schemafilter import Feature, hookimpl\n"
        "@hookimpl\n"
        "def register_features():\n"
        "    return [Feature('has_e', lambda text: float('e' in text))]\n"
    )
    run("learn", "pages", "-o", "shop.json", "--plugin", "vowels.py", *OFF)
    assert titles(run("extract", "pages", "-w", "shop.json"))[0] == "Walden"
    done = run("check", "pages", "-w", "shop.json")
    assert done.returncode == 2
    assert "the feature 'has_e' of the plugin 'vowels'" in done.stderr


def test_an_option_that_a_given_wrapper_cannot_heed_is_named(run):
    wrapper = SITES.parent / "formats/wrapper-1.json"
    done = run("extract", SITES / "bookshop/1.html", "-w", wrapper, "--region", "2")
    assert done.stderr.startswith("--region has no effect with -w.")


def test_the_wrapper_and_the_tree_cannot_share_a_file(pages, tmp_path):
    with pytest.raises(schemafilter.InputError, match="it is named twice"):
        schemafilter.learn(pages, output=tmp_path / "a.json", tree=tmp_path / "a.json")
