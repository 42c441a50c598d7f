"""What is a label and what is not, and the spellings that a label may have."""

import pytest

from sites import learn, records, shell

FILMS = [
    ("Metropolis", ["Fritz Lang"], "1927"),
    ("The Kid", ["Charles Chaplin"], "1921"),
    ("Sunrise", ["Friedrich Murnau"], "1928"),
    ("The General", ["Buster Keaton", "Clyde Bruckman"], "1926"),
    ("Safety Last", ["Fred Newmeyer", "Sam Taylor"], "1923"),
]
ROWS = {
    "one text": "<p>{label}: {text}</p>",
    "bold": "<p><b>{label}:</b> {text}</p>",
    "links": "<div><h4>{label}:</h4> {links}</div>",
    "loose": "<b>{label}:</b> {text}<br>",
    "terms": "<dt>{label}</dt><dd>{text}</dd>",
    "table": "<tr><th>{label}</th><td>{text}</td></tr>",
}


def page(film, row):
    title, directors, year = film
    facts = {"Year": [year], "Director" + "s" * (len(directors) > 1): directors}
    facts["Code"] = [title[::-1].upper()]
    rows = "".join(
        ROWS[row].format(
            label=label,
            text=", ".join(values),
            links=", ".join(f'<a href="#">{value}</a>' for value in values),
        )
        for label, values in facts.items()
    )
    tag = {"terms": "dl", "table": "table"}.get(row, "div")
    return shell(f"<h1>{title}</h1><{tag}>{rows}</{tag}>")


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("seen", [3, 4], ids=["singular seen", "both seen"])
def test_one_field_holds_one_director_or_two(row, seen):
    wrapper = learn(*(page(film, row) for film in FILMS[:seen]), records="page")
    (name,) = [name for name in wrapper.columns if name.startswith("director")]
    for film in FILMS:
        value = records(wrapper, page(film, row))[0][name]
        assert value in (film[1], ", ".join(film[1]))


def test_a_section_is_read_without_the_caption_that_stood_before_it():
    def detail(film, caption):
        facts = "".join(
            f'<p class="{letter}">{letter * 3}{film[2]}</p>' for letter in "abcdefghijklm"
        )
        return shell(f"<div>{caption}</div><div><h1>{film[0]}</h1>{facts}</div>")

    wrapper = learn(*(detail(film, "More pictures") for film in FILMS[:4]), records="page")
    assert records(wrapper, detail(FILMS[4], "Trailer"))[0]["title"] == "Safety Last"


def test_a_value_that_most_pages_share_is_no_label():
    def detail(film, studio):
        return shell(f"<h1>{film[0]}</h1><p>{studio}<br>{film[2]}</p>")

    studios = ["Metro Pictures", "First National", "Metro Pictures", "Metro Pictures", "Pathe"]
    pages = list(map(detail, FILMS, studios))
    record = records(learn(*pages, records="page"), detail(FILMS[0], "Ufa"))[0]
    assert list(record.values()) == ["Metropolis", "Ufa", "1927"]
