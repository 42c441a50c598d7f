import pytest

import schemafilter
from generated_shop import ITEM, REDESIGNED, books, items, page
from schemafilter import InputError, Wrapper, parse_page
from schemafilter.schema.steps import Columns

LATER, UNSEEN = books(12, seed=5), books(8, seed=6)


def redesigned(records, item=REDESIGNED):
    return page(items(records, item), '<div id="app"><div class="c0">{}</div></div>')


def values(wrapper, html):
    return [list(record.items())[1:] for record in wrapper.extract(html=html)]


def test_a_redesigned_site_gives_the_old_records_again(shop_wrapper, registry):
    new = parse_page(redesigned(LATER))
    assert not schemafilter.check([new], wrapper=shop_wrapper, registry=registry).passed
    repair = schemafilter.repair([new], shop_wrapper, registry=registry)
    expected = [[(key, one[key]) for key in shop_wrapper.columns] for one in UNSEEN]
    assert values(repair.wrapper, redesigned(UNSEEN)) == expected
    assert schemafilter.check([new], wrapper=repair.wrapper, registry=registry).passed
    assert f'moved  title: li.book > h3.title -> article.c# > h2.c# ("{LATER[0]["title"]}")' in str(
        repair
    )


def test_names_order_and_dropped_fields_are_kept(shop_wrapper, registry):
    old = shop_wrapper.with_steps([Columns({"cost": "price", "name": "title"})])
    repair = schemafilter.repair([parse_page(redesigned(LATER))], old, registry=registry)
    expected = [[("cost", one["price"]), ("name", one["title"])] for one in UNSEEN]
    assert values(repair.wrapper, redesigned(UNSEEN)) == expected
    assert sorted(move.field for move in repair.moves) == ["cost", "name"]


def test_misleading_class_names_do_not_decide(shop_wrapper, registry):
    item = ITEM.replace("{price}", "{0}").replace("{rating}", "{price}").replace("{0}", "{rating}")
    repair = schemafilter.repair(
        [parse_page(page(items(LATER, item)))], shop_wrapper, registry=registry
    )
    records = repair.wrapper.extract(html=page(items(UNSEEN, item)))
    assert [one["price"] for one in records] == [one["price"] for one in UNSEEN]


def test_a_lost_field_exits_1_and_stays_as_an_empty_column(shop_wrapper, run, tmp_path):
    item = REDESIGNED.replace("{price}", "{added}")
    (tmp_path / "new.html").write_text(redesigned(LATER, item))
    shop_wrapper.save(tmp_path / "old.json")
    done = run("repair", "new.html", "-w", "old.json", "-o", "new.json")
    assert done.returncode == 1
    assert done.stdout.endswith("Placed 3 of 4 fields. Not placed: price.\n")
    record = Wrapper.load(tmp_path / "new.json").extract(html=redesigned(UNSEEN, item))[0]
    assert (record["title"], record["price"]) == (UNSEEN[0]["title"], None)


def test_two_equally_good_candidates_are_named_and_the_user_decides(shop_wrapper, registry):
    prices = [one["price"] for one in LATER]
    records = [{**one, "brand": other} for one, other in zip(LATER, prices[::-1], strict=True)]
    item = REDESIGNED.replace('<b class="c4">{price}</b>', '<p class="ours">{price}</p>')
    item = item.replace("</article>", '<p class="theirs">{brand}</p></article>')
    new = parse_page(redesigned(records, item))
    repair = schemafilter.repair([new], shop_wrapper, registry=registry)
    assert repair.unplaced == ["price"]
    (doubt,) = [move for move in repair.moves if move.candidates]
    names = {text: name for name, text in doubt.candidates}
    assert set(names) == {prices[0], prices[-1]}
    repair = schemafilter.repair([new], shop_wrapper, fields={"price": names[prices[-1]]})
    assert [one["price"] for one in repair.wrapper.extract(new)] == prices[::-1]


def test_a_new_format_is_a_doubt_until_it_is_accepted(shop_wrapper, registry):
    records = [{**one, "author": one["author"].split()[1]} for one in LATER]
    new = [parse_page(redesigned(records, REDESIGNED.replace("c5", "author")))]
    (fresh, *_) = schemafilter.learn(new, all_fields=True, visual="off").extract(new[0])
    told = {"author": next(key for key in fresh if fresh[key] == records[0]["author"])}
    repair = schemafilter.repair(new, shop_wrapper, fields=told, registry=registry)
    assert [(one.field, one.kind) for one in repair.doubts] == [("author", "truncated")]
    repair = schemafilter.repair(new, shop_wrapper, fields=told, accept=True)
    assert schemafilter.check(new, wrapper=repair.wrapper, registry=registry).passed


def test_a_field_in_two_kinds_of_markup_is_one_field_again(shop_wrapper, registry):
    other = REDESIGNED.replace('<address class="c5">{author}</address>', "")
    other = other.replace("</article>", '<footer class="who">{author}</footer></article>')
    html = page(
        "".join(items([one], other if n % 3 else REDESIGNED) for n, one in enumerate(LATER))
    )
    repair = schemafilter.repair([parse_page(html)], shop_wrapper, registry=registry)
    assert [one["author"] for one in repair.wrapper.extract(html=html)] == [
        one["author"] for one in LATER
    ]


def test_a_highlight_in_new_markup_does_not_cut_a_value(shop_wrapper, registry):
    html = redesigned(LATER).replace(">The ", '><span class="hit">The</span> ')
    repair = schemafilter.repair([parse_page(html)], shop_wrapper, registry=registry)
    assert [one["title"] for one in repair.wrapper.extract(html=html)] == [
        one["title"] for one in LATER
    ]


def test_the_old_wrapper_is_replaced_only_when_asked(shop_wrapper, tmp_path):
    new, path = parse_page(redesigned(LATER)), tmp_path / "old.json"
    shop_wrapper.save(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match="is the old wrapper"):
        schemafilter.repair([new], path, tmp_path / "." / "old.json")
    assert path.read_bytes() == before
    schemafilter.repair([new], path, path, overwrite=True)
    assert len(Wrapper.load(path).extract(new)) == 12


def test_pages_of_something_else_write_no_wrapper(shop_wrapper, tmp_path):
    rows = "".join(f"<tr><td>10.0.{n}.{n * 7}</td><td>/var/log/{n}.gz</td></tr>" for n in range(12))
    other = parse_page(page(rows, "<table>{}</table>"))
    repair = schemafilter.repair([other], shop_wrapper, tmp_path / "new.json")
    assert repair.unplaced == shop_wrapper.columns
    assert list(tmp_path.iterdir()) == []


def test_the_pages_can_be_learned_with_other_options_than_before(shop_wrapper, run, tmp_path):
    (tmp_path / "new.html").write_text(redesigned(LATER))
    shop_wrapper.save(tmp_path / "old.json")
    options = "--passes", "none", "--extractor", "treealign", "--records", "list"
    assert run("repair", "new.html", "-w", "old.json", "-o", "new.json", *options).returncode == 0
    learned = Wrapper.load(tmp_path / "new.json").data.learned
    assert (learned.extractor, learned.passes) == ("treealign", [])


def test_a_whole_list_is_not_joined_into_one_record(shop_wrapper, registry, caplog):
    pages = [parse_page(redesigned(some), name=f"{len(some)}.html") for some in (LATER, UNSEEN)]
    repair = schemafilter.repair(pages, shop_wrapper, records="page", registry=registry)
    (record,) = repair.wrapper.extract(pages[0])
    assert all(
        record[key] in (None, *(book[key] for book in LATER)) for key in shop_wrapper.columns
    )
    assert "Try without --records" in caplog.text
