"""A folder that holds one site's list pages and its detail pages."""

import json

import pytest

import schemafilter

OFF = ("--visual", "off")
TREES = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Willow".split()
MENU = "".join(f'<li class="menu-item"><a href="/{one}">{one}</a></li>' for one in "abcdefgh")


def page(main):
    return (
        f'<html><body><header class="top"><nav class="menu"><ul>{MENU}</ul></nav></header>'
        f'<main class="content">{main}</main><footer class="foot">Open daily</footer></body></html>'
    )


def cards(trees):
    return "".join(
        f'<li class="job"><h2><a href="/{tree}">{tree} surveyor</a></h2>'
        f'<span class="city">{tree}ford</span></li>'
        for tree in trees
    )


def job(tree, related=()):
    return page(
        f'<article class="advert"><h1>{tree} surveyor</h1>'
        f'<p class="pay">Salary: £{len(tree)}1,000</p>'
        f'<p class="about">Count the {tree} trees of the parish, and write a report.</p></article>'
        f'<section class="more"><div><ul>{cards(related)}</ul></div></section>'
    )


@pytest.fixture
def site(tmp_path):
    (folder := tmp_path / "site").mkdir()
    for number in range(3):
        main = f'<h1>Jobs</h1><ul class="results">{cards(TREES[4 * number :][:4])}</ul>'
        (folder / f"list-{number}.html").write_text(page(main), "utf-8")
    for tree in TREES[:2]:
        (folder / f"job-{len(tree)}{TREES.index(tree)}.html").write_text(job(tree), "utf-8")
    return folder


def titles(text):
    return [json.loads(line)["title"] for line in text.splitlines()]


def test_one_output_has_every_row_of_the_largest_group_and_names_the_others(run, site):
    (site / "job-9.html").write_text(job("Yew", related=["Holly", "Lime", "Ash"]), "utf-8")
    (site / "job-50.html").unlink()
    done = run("extract", "site", *OFF)
    assert (done.returncode, titles(done.stdout)) == (1, [f"{tree} surveyor" for tree in TREES])
    assert "job-9.html: it follows another template" in done.stderr


def test_a_folder_gets_a_table_for_each_template(run, site, tmp_path):
    assert run("extract", "site", "-o", "out/", *OFF).returncode == 0
    tables = {path.name: titles(path.read_text("utf-8")) for path in (tmp_path / "out").iterdir()}
    assert tables == {
        "list.jsonl": [f"{tree} surveyor" for tree in TREES],
        "job.jsonl": ["Alder surveyor", "Birch surveyor"],
    }


def test_a_folder_gets_a_wrapper_for_each_template_and_they_route_the_pages(run, site, tmp_path):
    assert run("learn", "site", "-o", "w/", *OFF).returncode == 0
    done = run("extract", "site", "-w", "w/job.json", "-w", "w/list.json", "-o", "out/")
    assert done.returncode == 0
    counts = {
        one.name: len(one.read_text("utf-8").splitlines()) for one in (tmp_path / "out").iterdir()
    }
    assert counts == {"job.jsonl": 2, "list.jsonl": 12}


def test_a_page_without_results_is_no_other_template(site):
    (site / "none.html").write_text(page('<h1>Jobs</h1><p class="note">No results found.</p>'))
    pages = sorted(site.glob("[ln]*.html"))
    records = schemafilter.extract(pages, visual="off")
    assert (len(records), records.failures) == (12, [])


def test_categories_with_headings_of_their_own_are_still_lists():
    def category(name):
        trees = [f"{name}{kind}{tree}" for tree in TREES for kind in ("wood", "grove")]
        about = f"We have looked for every kind of {name} work in the county. " * 4
        facts = f"<p>{about}</p><b>{len(name)} new today</b>"
        return page(f"<h1>{name}</h1>{facts}<ul>{cards(trees)}</ul>")

    records = schemafilter.extract(html=[category("Forest"), category("Garden work")], visual="off")
    assert len(records) == 48
