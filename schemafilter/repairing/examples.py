"""The examples that steer a repair: the user's new ones, and the wrapper's that still hold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from schemafilter.errors import unknown_name
from schemafilter.pages.page import Page
from schemafilter.schema.steps import plain_text
from schemafilter.tables.examples import Example, Examples, read_examples
from schemafilter.wrapper.model import WrapperFile

OLD_EXAMPLE = "an example of the old wrapper"
TELLING = 8
"""Characters. A shorter example, such as a count, may be on the pages by chance."""


def examples_for(
    old: WrapperFile, shown: Mapping[str, str], given: Any, pages: Sequence[Page]
) -> Examples:
    """Return them under the names that the fields are read as, before any step."""
    new = read_examples({} if given is None else given)
    read_as = {"_page": "_page"} | {column: name for name, column in shown.items()}
    for column in (column for row in new.rows for column in row if column not in read_as):
        raise unknown_name("field of the old wrapper", column, shown.values())
    rows: list[Example] = [{read_as[name]: cell for name, cell in row.items()} for row in new.rows]
    places, settled = list(new.places), {name for row in rows for name in row}
    text = "".join(plain_text([page.body.text for page in pages]).split())
    for row in old.learned.examples:
        # Its record may be gone, or have a new price. Then it says nothing of these pages.
        cells = {name: row[name] for name in row if name in shown and name not in settled}
        is_there = all("".join(plain_text(cell).split()) in text for cell in cells.values())
        if is_there and len(plain_text(cells)) >= TELLING:
            rows.append(cells)
            places.append(OLD_EXAMPLE)
    columns = dict.fromkeys(name for row in rows for name in row if name != "_page")
    return Examples(list(columns), rows, places, is_whole=False)
