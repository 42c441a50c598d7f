"""Repair of a wrapper for detail pages, here those of films."""

import random

import pytest

import schemafilter
from generated_shop import named_like
from schemafilter import parse_page

FIRST = ["Ana", "Luis", "Marta", "Chen", "Priya", "Tom", "Omar", "Greta", "Ivan", "Nora"]
LAST = ["Okafor", "Tanaka", "Rossi", "Novak", "Dubois", "Khan", "Berg", "Silva", "Weiss"]
WORDS = ["Silent", "Harbor", "Golden", "Witness", "Frozen", "Signal", "Hollow", "Empire"]
LABELS = {key: key.title() for key in ("director", "writer", "runtime", "budget", "gross")}
REWORDED = {
    "gross": "Worldwide gross",
    "budget": "Production budget",
    "runtime": "Running time",
    "writer": "Written by",
    "director": "Directed by",
}


def film(seed):
    pick = random.Random(seed)
    return {
        "title": "The " + " ".join(pick.sample(WORDS, 2)),
        "director": f"{pick.choice(FIRST)} {pick.choice(LAST)}",
        "writer": f"{pick.choice(FIRST)} {pick.choice(LAST)}",
        "runtime": f"{pick.randint(80, 180)} min",
        "budget": f"${pick.randint(10, 300)} million",
        "gross": f"${pick.randint(10, 300)} million",
    }


def framed(body):
    return f"<body><nav><a href='/'>Home Page</a></nav>{body}<footer>Film Base</footer></body>"


def old_page(one):
    rows = "".join(f"<tr><th>{text}:</th><td>{one[key]}</td></tr>" for key, text in LABELS.items())
    return framed(f"<div id='main'><h1>{one['title']}</h1><table>{rows}</table></div>")


def new_page(one, labels, row="<div><b>{}</b> <span>{}</span></div>"):
    rows = "".join(row.format(text, one[key]) for key, text in labels.items())
    return framed(f"<main><h2 class='hd'>{one['title']}</h2><section>{rows}</section></main>")


def parsed(texts):
    return [parse_page(text, name=f"{number}.html") for number, text in enumerate(texts)]


@pytest.fixture(scope="module")
def wrapper(registry):
    pages = parsed(old_page(film(seed)) for seed in range(5))
    learned = schemafilter.learn(pages, visual="off", records="page", registry=registry)
    return named_like(film(0), learned, pages[0])


def read(repair, html):
    (record,) = repair.wrapper.extract(html=html)
    return {key: value for key, value in record.items() if value and key != "_page"}


@pytest.mark.parametrize("count", [2, 5])
def test_look_alike_fields_are_told_apart_by_their_reworded_labels(wrapper, registry, count):
    pages = parsed(new_page(film(seed), REWORDED) for seed in range(10, 10 + count))
    repair = schemafilter.repair(pages, wrapper, registry=registry)
    assert read(repair, new_page(film(99), REWORDED)) == film(99)


@pytest.mark.parametrize("count", [1, 3])
def test_a_field_that_is_gone_is_not_placed_on_the_menu_or_footer(wrapper, registry, count):
    labels = {key: text for key, text in LABELS.items() if key != "writer"}
    pages = parsed(new_page(film(seed), labels) for seed in range(10, 10 + count))
    repair = schemafilter.repair(pages, wrapper, registry=registry)
    assert "writer" in repair.unplaced
    assert read(repair, new_page(film(99), labels)).items() <= film(99).items()


def repaired(wrapper, registry, render, seeds=range(10, 13)):
    pages = parsed(render(film(seed)) for seed in seeds)
    return schemafilter.repair(pages, wrapper, registry=registry)


def test_a_label_finds_a_value_that_is_the_same_on_all_the_pages(wrapper, registry):
    def render(one):
        return new_page({**one, "runtime": "95 min"}, LABELS, "<p>{}: {}</p>")

    repair = repaired(wrapper, registry, render, range(10, 12))
    assert read(repair, new_page(film(99), LABELS, "<p>{}: {}</p>")) == film(99)


def test_labels_that_share_no_word_with_the_old_ones_do_not_count_against_a_field(
    wrapper, registry
):
    labels = {"runtime": "Length", "director": "Directed by", "writer": "Written by"}
    repair = repaired(wrapper, registry, lambda one: new_page(one, labels))
    assert read(repair, new_page(film(99), labels)) == {
        key: value for key, value in film(99).items() if key in ("title", *labels)
    }


def test_an_optional_field_that_these_pages_lack_is_read_when_it_comes(registry):
    def old(seed):
        prize = f"<tr><th>Prize:</th><td>{WORDS[seed]} Lion</td></tr>" * (seed % 2)
        return old_page(film(seed)).replace("</table>", f"{prize}</table>")

    pages = parsed(map(old, range(6)))
    wrapper = schemafilter.learn(pages, visual="off", records="page", registry=registry)
    wrapper = named_like({**film(1), "prize": "Harbor Lion"}, wrapper, pages[1])
    repair = repaired(wrapper, registry, lambda one: new_page(one, LABELS))
    assert repair.unplaced == []
    winner = {**film(99), "prize": "Iron Bear"}
    assert read(repair, new_page(winner, {"prize": "Prize", **LABELS})) == winner
    assert repair.wrapper.extract(html=new_page(film(98), LABELS))[0]["prize"] is None


def test_a_field_that_two_restyled_pages_lack_fails_the_check(wrapper, registry):
    def render(seed):
        page = old_page(film(seed)).replace("Gross:", "Takings:")
        return page.replace("<h1>", "<header><h2>").replace("</h1>", "</h2></header>")

    verdict = schemafilter.check(parsed(map(render, (10, 11))), wrapper=wrapper, registry=registry)
    assert [(one.kind, one.field) for one in verdict.failures] == [("gone", "gross")]


def test_one_page_of_plain_rows_is_read_by_its_labels(wrapper, registry):
    repair = repaired(wrapper, registry, lambda one: new_page(one, REWORDED), [10])
    assert read(repair, new_page(film(99), REWORDED)) == film(99)


def test_the_pages_own_address_stays_its_url(registry):
    def at(render, seeds):
        return [parse_page(render(film(n)), url=f"https://films.example/{n}") for n in seeds]

    wrapper = schemafilter.learn(
        at(old_page, range(5)), visual="off", records="page", registry=registry
    )
    *pages, unseen = at(lambda one: new_page(one, {"director": "Directed by"}), range(10, 14))
    repair = schemafilter.repair(pages, wrapper, registry=registry)
    assert repair.wrapper.extract(unseen)[0]["url"] == "https://films.example/13"
