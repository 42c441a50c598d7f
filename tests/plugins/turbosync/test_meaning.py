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
