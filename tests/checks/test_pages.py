import pytest

import schemafilter
from generated_shop import ITEM, REDESIGNED, books, items, page
from schemafilter import InputError
from schemafilter.schema.steps import Columns, Rename

LATER = books(12, seed=5)
SWAPPED = [{**one, "price": one["rating"], "rating": one["price"]} for one in LATER]


@pytest.fixture
def check(shop_wrapper, registry):
    def check(*htmls, wrapper=shop_wrapper, **options):
        pages = [schemafilter.parse_page(one, name=f"{n}.html") for n, one in enumerate(htmls, 3)]
        return schemafilter.check(pages, wrapper=wrapper, registry=registry, **options)

    return check


def found(verdict):
    return [(one.level, one.kind, one.field) for one in verdict.findings]


def test_a_further_page_passes_without_a_word(check):
    assert str(check(page(items(LATER)))) == "Passed: 12 records, 4 fields."


def test_drift_that_leaves_the_records_intact_is_a_note(check):
    verdict = check(page(items(LATER), '<section id="new"><ul class="results">{}</ul></section>'))
    assert found(verdict) == [("note", "drift", None)]
    assert verdict.records == 12


def test_a_slight_dip_fails_in_restyled_records_but_not_in_a_list_that_only_moved(check):
    unrated = ITEM.replace('<span class="rating">{rating}</span>', "")
    content = items(LATER[:9]) + items(LATER[9:], unrated)
    moved = page(content, '<section id="new"><ul class="results">{}</ul></section>')
    assert found(check(moved)) == [("note", "drift", None)]
    restyled = page(content.replace("<h3", "<h2").replace("</h3", "</h2").replace("author", "by"))
    assert ("failure", "thinned", "rating") in found(check(restyled))


def test_values_that_changed_places_fail(check):
    assert sorted(found(check(page(items(SWAPPED))))) == [
        ("failure", "swapped", "price"),
        ("failure", "swapped", "rating"),
    ]


def test_findings_use_renamed_columns_and_skip_dropped_ones(check, shop_wrapper):
    steps = [Rename({"price": "cost"}), Columns({"title": "title", "cost": "cost"})]
    verdict = check(page(items(SWAPPED)), wrapper=shop_wrapper.with_steps(steps))
    assert found(verdict) == [("failure", "swapped", "cost")]
    assert [field.name for field in verdict.fields] == ["title", "cost"]


def test_a_page_that_does_not_fit_fails_by_name(check):
    verdict = check(page(items(LATER)), "<body><form>Please prove that you are human</form>")
    assert [(one.kind, one.source) for one in verdict.failures] == [("misfit", "4.html")]


def test_records_that_the_wrapper_leaves_out_fail(check):
    verdict = check(page(items(LATER[:8]) + items(LATER[8:], REDESIGNED)))
    assert found(verdict) == [("failure", "incomplete", None)]
    assert "leaves out 4 of 12 items" in str(verdict)


def test_records_in_a_second_list_are_taken_or_reported(check):
    verdict = check(page(f'{items(LATER[:6])}</ul><ol class="more">{items(LATER[6:])}</ol><ul>'))
    assert verdict.records == 12 or found(verdict) == [("failure", "incomplete", None)]


def test_a_banner_among_the_records_is_no_lost_record(check):
    banner = '<div class="promo"><h4>Free delivery!</h4><p>On all orders, this week only.</p></div>'
    assert found(check(page(items(LATER[:6]) + banner * 3 + items(LATER[6:])))) == []


def test_other_things_taken_for_records_fail(check):
    advert = '<li class="book">' + ITEM.partition(">")[2]
    adverts = [
        {
            "title": f"{n}0%",
            "author": f"www.deals-{n}.example/go?id={n}",
            "price": f"sponsored by one of our partners, number {n}",
            "rating": f"CALL +44 20 7946 095{n} NOW!",
        }
        for n in range(1, 5)
    ]
    assert found(check(page(items(LATER) + items(adverts, advert)))) == [
        ("failure", "incorrect", None)
    ]


def test_a_page_with_no_results_fails_unless_allowed(check):
    html = page("", '<p>No results found.</p><ul class="results">{}</ul>')
    assert found(check(html)) == [("failure", "empty", None)]
    assert check(html, allow_empty=True).passed


def test_an_unreadable_page_is_an_error_and_never_a_pass(shop_wrapper, tmp_path):
    (tmp_path / "1.html").write_text(page(items(LATER)))
    (tmp_path / "2.html").write_text("")
    with pytest.raises(InputError, match=r"2\.html: it is empty"):
        schemafilter.check(tmp_path, wrapper=shop_wrapper)


def test_a_rare_field_that_is_lost_in_new_markup_fails_by_the_text_that_is_left(check, registry):
    branded = ITEM.replace("</li>", '<p class="brand">{brand} {added}</p></li>')
    first = page(items(books(3, 1), branded) + items(books(17)))
    wrapper = schemafilter.learn(
        [schemafilter.parse_page(first)], visual="off", all_fields=True, registry=registry
    )
    restyled = ITEM.replace("h3", "h2").replace('"author"', '"by"')
    assert check(page(items(LATER, restyled)), wrapper=wrapper).passed
    lost = restyled.replace("</li>", "<div><div><div><b>{brand} {added}</b></div></div></div></li>")
    assert ("failure", "incomplete", None) in found(
        check(page(items(LATER, lost)), wrapper=wrapper)
    )


def test_each_page_goes_to_the_wrapper_that_it_fits(check, shop_wrapper, registry):
    def other(records):
        return page(items(records, REDESIGNED), '<div id="app"><div class="c0">{}</div></div>')

    second = schemafilter.learn(html=[other(books(12))], visual="off", registry=registry)
    second.name, both = "second.json", [shop_wrapper, second]
    verdict = check(page(items(LATER)), other(LATER), wrapper=both)
    assert (verdict.passed, verdict.records) == (True, 24)
    verdict = check(page(items(LATER)), other(SWAPPED), wrapper=both)
    assert {(found.kind, found.source) for found in verdict.failures} == {
        ("swapped", "second.json")
    }


def test_a_text_that_every_record_has_gained_is_a_note(check):
    item = ITEM.replace("</li>", '<aside class="warn">Recalled {added}</aside></li>')
    verdict = check(page(items(LATER, item)))
    assert (found(verdict), "Recalled" in str(verdict)) == ([("note", "new", None)], True)


def test_a_late_page_is_judged_too(check, monkeypatch):
    monkeypatch.setattr("schemafilter.checks.drift.MOST_JUDGED_RECORDS", 5)
    moved = page(items(books(12, 7)), '<section id="new"><ul class="results">{}</ul></section>')
    assert found(check(page(items(LATER)), moved)) == [("note", "drift", None)]
