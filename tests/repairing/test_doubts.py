"""A repair that has placed every field can still be wrong, and must then say so."""

import schemafilter
from generated_shop import ITEM, REDESIGNED, books, items, page
from schemafilter import parse_page
from schemafilter.schema.steps import Columns

ADVERT = ITEM.replace('class="book"', 'class="book promoted"').replace(
    "</li>", '<i class="paid">Sponsored</i></li>'
)


def with_remarks(records, item, remarks, markup):
    """Every fourth record gets one of the remarks."""
    end = item[item.rindex("</") :]
    return "".join(
        items(
            [one], item.replace(end, markup.format(remarks[at // 4]) + end) if at % 4 == 0 else item
        )
        for at, one in enumerate(records)
    )


def remarked_shop(registry):
    remarks = [["3 bids", "11 bids", "7 bids"], ["25 bids", "4 bids", "9 bids"]]
    markup = '<em class="offers">{}</em>'
    pages = [
        parse_page(page(with_remarks(books(12, n), ITEM, remarks[n], markup)), name=f"{n}.html")
        for n in (0, 1)
    ]
    return schemafilter.learn(pages, visual="off", registry=registry)


def test_a_sound_repair_has_no_doubts(shop_wrapper, registry, caplog):
    new = parse_page(page(items(books(12, 5), REDESIGNED)))
    assert schemafilter.repair([new], shop_wrapper, registry=registry).doubts == ()
    assert "Not sure" not in caplog.text


def test_a_rare_field_that_only_looks_alike_is_a_guess(registry, run, tmp_path):
    remarked_shop(registry).save(tmp_path / "old.json")
    remarks = ["13 sold", "8 sold", "21 sold"]
    content = with_remarks(books(12, 5), REDESIGNED, remarks, '<u class="c9">{}</u>')
    (tmp_path / "new.html").write_text(page(content))
    arguments = "repair", "new.html", "-w", "old.json", "-o", "new.json"
    done = run(*arguments)
    assert "DOUBT  bids: few records have it" in done.stdout
    assert (done.returncode, "Not sure of the repair: bids" in done.stderr) == (0, True)
    assert run(*arguments, "--strict").returncode == 1
    assert run(*arguments, "--strict", "--accept").returncode == 0


def test_adverts_that_can_no_longer_be_told_from_records_are_a_doubt(registry):
    pages = [
        parse_page(page(items(books(12, n)) + items(books(2, n + 9), ADVERT)), name=f"{n}.html")
        for n in (0, 1)
    ]
    old = schemafilter.learn(pages, visual="off", registry=registry)
    old.data.locator.unless, old.data.learned.records = [".promoted"], 24
    new = parse_page(page(items(books(14, 5), REDESIGNED)))
    [doubt] = schemafilter.repair([new], old, registry=registry).doubts
    assert (doubt.field, doubt.kind) == (None, "incorrect")
    assert "14 records" in doubt.seen


def test_fields_that_look_alike_are_told_apart_by_the_classes_that_they_kept(registry):
    item = (
        '<li class="book"><h3>{title}</h3><div class="zq"><p>{author}</p></div>'
        '<div class="wk"><p>{editor}</p></div></li>'
    )

    def shop(seed, item):
        pairs = zip(books(12, seed), books(12, seed + 20), strict=True)
        records = [{**one, "editor": other["author"]} for one, other in pairs]
        return records, parse_page(page(items(records, item)), name=f"{seed}.html")

    old = schemafilter.learn([shop(0, item)[1], shop(1, item)[1]], visual="off", registry=registry)
    old = old.with_steps(
        [Columns(dict(zip(("title", "author", "editor"), old.columns, strict=True)))]
    )
    records, new = shop(
        5,
        '<article class="book"><section class="wk"><b>{editor}</b></section>'
        '<section class="zq"><b>{author}</b></section><h2>{title}</h2></article>',
    )
    repaired = schemafilter.repair([new], old, registry=registry).wrapper.read(new).records
    assert [one["editor"] for one in repaired] == [one["editor"] for one in records]


def test_a_list_of_another_length_is_worth_a_look(shop_wrapper, registry):
    new = parse_page(page(items(books(8, 5), REDESIGNED)))
    (doubt,) = schemafilter.repair([new], shop_wrapper, registry=registry).doubts
    assert (doubt.kind, doubt.seen) == ("count", "it finds 8 records on these pages")
