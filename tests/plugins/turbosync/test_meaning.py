"""Look-alikes that mean different things stay apart."""

import json
import random

import pytest


@pytest.fixture
def priced(tmp_path, books):
    """Write a shop in which every other book is on sale. Each cell is a format string."""

    def priced(name, **cells):
        pick, rows = random.Random(name), []
        for at, book in enumerate(books(name)):
            now, off = pick.randint(10, 60), pick.randint(2, 9)
            row = {
                key: one.format(now=now, off=off, old=now + off, **book)
                for key, one in cells.items()
            }
            rows.append({key: one for key, one in row.items() if at % 2 or "{o" not in cells[key]})
        (tmp_path / f"{name}.json").write_text(json.dumps(rows))
        return tmp_path / f"{name}.json"

    return priced


def together(synced):
    matches = (one.evidence["members"] for one in synced.changes if one.action == "match")
    return sorted(
        [f"{one['source']}.{one['field']}" for one in some] for some in matches if some[1:]
    )


def test_an_old_price_is_known_by_its_amounts_whatever_it_is_called(sync, priced):
    a = priced("a", title="{title}", price="${old}.00", hinta="${now}.00")
    b = priced("b", title="{title}", price="${now}.00")
    assert together(sync(a, b)) == [["a.hinta", "b.price"], ["a.title", "b.title"]]


def test_a_saving_joins_no_old_price_and_postage_no_price(sync, priced):
    a = priced("a", title="{title}", price="${now}.00", save="${off}.00")
    b = priced("b", title="{title}", fee="+ $3.99 postage", cost="${now}.00", was="${old}.00")
    assert together(sync(a, b)) == [["a.price", "b.cost"], ["a.title", "b.title"]]


def test_namesakes_go_together_in_any_format(sync, priced):
    a = priced("a", title="{title}", url="https://a.example/b/{now}", price="{now},00 €")
    b = priced("b", title="{title}", price="US${now}", url="/item.php?id={year}")
    assert together(sync(a, b)) == [
        ["a.price", "b.price"],
        ["a.title", "b.title"],
        ["a.url", "b.url"],
    ]


def test_values_can_forbid_namesakes(sync, priced):
    a = priced("a", title="{title}", link="https://a.example/b/{now}")
    assert together(sync(a, priced("b", title="{title}", link="{author}"))) == [
        ["a.title", "b.title"]
    ]


def test_a_rating_and_an_offer_share_no_column(sync, priced):
    a = priced("a", title="{title}", price="${now}.00", rating="4.{off} out of 5 stars")
    b = priced("b", title="{title}", price="${now}.00", deal="Buy {off}, get 1 free")
    assert together(sync(a, b)) == [["a.price", "b.price"], ["a.title", "b.title"]]


def test_was_is_a_label_even_on_two_records(sync, tmp_path):
    (tmp_path / "known.csv").write_text(
        "name,price\nOak table,£129.00\nLamp,£49.99\nJeans,£64.00\n"
    )
    (tmp_path / "shop.csv").write_text(
        "name,price,was_price\nAlder set,£9.99,\nBirch set,£16.99,Was £23.99\n"
        "Cedar set,£12.50,\nDamson set,£30.00,Was £41.00\n"
    )
    rows = sync(tmp_path / "shop.csv", reference=[tmp_path / "known.csv"]).rows
    assert rows[1] == {
        "_source": "shop",
        "name": "Birch set",
        "price": "£16.99",
        "was_price": "£23.99",
    }


def test_the_month_of_dates_in_one_month_is_no_label(sync, shop, tmp_path):
    rows = [{"code": f"61{n}4", "section": f"February {n + 3}, 2026"} for n in range(12)]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    b = shop("b", number="{year}-77", issued="{month} 4, {year}")
    assert together(sync(tmp_path / "a.json", b))[-1] == ["a.section", "b.issued"]


def test_links_go_together_only_by_their_names(sync, shop):
    a = shop("a", title="{title}", url="../books/{year} {month}.pdf", share_url="/share/{year}")
    b = shop("b", title="{title}", url="https://b.example/{year}", report_url="/report/{year}")
    assert together(sync(a, b)) == [["a.title", "b.title"], ["a.url", "b.url"]]


def test_prose_is_not_cut_into_the_fields_of_other_sources(sync, shop):
    note = (
        "First printed in {month} {year} for {price}, this {format} was praised by {author} as the"
        " book of the {season}, and readers have kept it on their shelves and in our hearts since."
    )
    a = shop("a", title="{title}", phone="{phone}", season="{season}", note=note)
    cells = {"title": "{title}", "author": "{author}", "date": "{month} {year}", "price": "{price}"}
    synced = sync(a, shop("b", **cells), shop("c", **cells))
    assert synced.rows[0]["note"].startswith("First printed in")
    assert synced.rows[0]["note"].endswith("hearts since.")
