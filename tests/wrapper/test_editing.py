from pathlib import Path

import pytest

import schemafilter
from schemafilter import Join, edit
from sites import THIRD, in_order, learn, learn_books, listing, records, shell


@pytest.fixture(scope="module")
def wrapper():
    return learn_books()


def first(wrapper):
    return in_order(records(wrapper, listing(THIRD)))[0]


def test_rename_keep_and_drop(wrapper):
    assert first(edit(wrapper, rename={"price": "cost"}, drop=["title"])) == [
        ("cost", "$6.95"), ("author", "Mary Shelley"),
    ]  # fmt: skip
    assert first(edit(wrapper, rename={"price": "cost"}, keep=["author", "cost"])) == [
        ("author", "Mary Shelley"), ("cost", "$6.95"),
    ]  # fmt: skip
    assert wrapper.columns == ["title", "price", "author"]


def test_a_record_stays_when_its_only_kept_field_is_missing(wrapper):
    page = listing(THIRD).replace('<span class="price">$6.95</span>', "")
    assert records(edit(wrapper, keep=["price"]), page)[:2] == [{"price": None}, {"price": "$5.20"}]


def test_an_edited_wrapper_still_passes_its_check(wrapper, tmp_path):
    (tmp_path / "3.html").write_text(listing(THIRD))
    changed = edit(wrapper, rename={"price": "cost"}, drop=["author"])
    verdict = schemafilter.check(tmp_path / "3.html", wrapper=changed)
    assert (verdict.passed, list(verdict.findings)) == (True, [])


def test_columns_that_steps_made_can_be_edited(wrapper):
    joined = wrapper.with_steps([Join(("title", "author"))])
    assert first(edit(joined, rename={"title": "book"}, drop=["price"])) == [
        ("book", "Frankenstein Mary Shelley")
    ]


def test_a_field_inside_a_list_is_named_with_a_dot():
    def page(title, *lines):
        item = '<li><b class="amount">{}</b> <i class="name">{}</i></li>'
        return shell(
            f'<h1>{title}</h1><ul class="parts">{"".join(item.format(*one) for one in lines)}</ul>'
        )

    pages = (
        page("Tea", ("1", "bag"), ("2", "cups"), ("3", "lumps")),
        page("Toast", ("4", "slices"), ("5", "eggs")),
    )
    changed = edit(
        learn(*pages, records="page"), rename={"parts.name": "what"}, drop=["parts.amount"]
    )
    assert records(changed, pages[1]) == [
        {"title": "Toast", "parts": [{"what": "slices"}, {"what": "eggs"}]}
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"drop": ["prize"]}, "Did you mean 'price'"),
        ({"rename": {"price": "title"}}, "two fields the name 'title'"),
        ({"rename": {"price": "_page"}}, "cannot be a name"),
        ({"drop": ["title", "price", "author"]}, "without a field"),
        ({}, "nothing to change"),
    ],
)
def test_a_bad_edit_is_refused(wrapper, change, message):
    with pytest.raises(schemafilter.InputError, match=message):
        edit(wrapper, **change)


def test_pages_give_a_released_wrapper_its_selectors():
    fixtures = Path(__file__).parents[2] / "fixtures"
    old = schemafilter.Wrapper.load(fixtures / "formats/wrapper-1.json")
    new = edit(old, pages=fixtures / "sites/bookshop")
    page = schemafilter.parse_page((fixtures / "sites/bookshop/3.html").read_bytes())
    assert (bool(old.skim(page).guard), new.skim(page).guard) == (True, "")
    assert new.extract(page) == old.extract(page)
    with pytest.raises(schemafilter.InputError, match="none of the pages has its records"):
        edit(old, pages=fixtures / "sites/job-board")
