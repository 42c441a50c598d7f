"""Once steps have reshaped the records, every command speaks of the columns that they have."""

import pytest

from schemafilter.schema.steps import Columns, Rename, Split
from sites import FIRST, THIRD, learn_books, listing

HIDDEN = ("title", "author", "price")


@pytest.fixture
def files(tmp_path):
    steps = [
        Split("author", ("forename", "surname"), {}),
        Rename({"price": "cost"}),
        Columns({"work": "title", "surname": "surname", "cost": "cost"}),
    ]
    learn_books().with_steps(steps).save(tmp_path / "shop.json")

    def bare(title, author, price):
        return f"<li><h3>{title}</h3><p>{author}</p><b>{price}</b></li>"

    (tmp_path / "new.html").write_text(listing(FIRST + THIRD, bare, "<ol>{}</ol>"))


@pytest.mark.parametrize(
    "command",
    [
        "show shop.json",
        "match shop.json shop.json",
        "check new.html -w shop.json --format json",
        "repair new.html -w shop.json -o mended.json",
        "edit shop.json --keep cost,work,surname -o edited.json",
    ],
)
@pytest.mark.usefixtures("files")
def test_a_command_names_the_columns_and_not_the_fields_behind_them(run, command):
    done = run(*command.split())
    said = done.stdout + done.stderr
    assert [name for name in ("work", "surname", "cost") if name not in said] == [], said
    # A repair quotes the markup that held a field, as in "span.price".
    words = said.replace('"', " ").replace(":", " ").replace(",", " ").split()
    assert [name for name in HIDDEN if name in words] == [], said
