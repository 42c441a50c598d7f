"""The inputs that every plugin must cope with."""

from __future__ import annotations

from schemafilter.plugin.registry import Registry
from schemafilter.schema.source import Source
from schemafilter.schema.types import Instance, Kind, SchemaType, assign_ids
from schemafilter.testing.builders import at, source

TEXTS = {
    "empty text": "",
    "blank text": " \t\n",
    "one letter": "a",
    "punctuation": "?!...",
    "a price": "$1,299.00",
    "huge text": "lorem ipsum 12345 " * 6_000,
    "a huge number": "9" * 5_000,
    "Chinese": "瓦尔登湖，１８５４年",
    "Arabic": "والدن ١٨٥٤",
    "emoji and combining marks": "👩‍👩‍👧 e\u0301 ½ ²",
}

_BOOKS = [
    ("Walden", ["H. D. Thoreau"], "$4.50", ""),
    ("The Gilded Age", ["Mark Twain", "C. D. Warner"], "$12.00", "<em class=new>New</em>"),
    ("Emma", ["Jane Austen"], "$7.25", ""),
    ("Lyrical Ballads", ["W. Wordsworth", "S. T. Coleridge"], "$9.99", ""),
    ("Moby-Dick", ["Herman Melville"], "$11.50", "<em class=new>New</em>"),
    ("Middlemarch", ["George Eliot"], "$8.00", ""),
    ("Leaves of Grass", ["Walt Whitman"], "$6.75", ""),
]


def _shop(numbers: range) -> str:
    items = []
    for number in numbers:
        title, authors, price, badge = _BOOKS[number]
        names = "".join(f"<span>{author}</span> " for author in authors)
        items.append(
            f"<li><h3><a href='/b/{number}'>{title}</a></h3><img src='/{number}.png'>"
            f"<p class=by>{names}</p><p class=price><b>Price:</b> {price}</p>{badge}</li>"
        )
    pager = "".join(f"<a href='?p={text}'>{text}</a> " for text in ("Previous", 1, 2, 3, "Next"))
    return f"<h1>Books</h1><ul>{''.join(items)}</ul><div id=pager>{pager}</div>"


SITES = {
    "a list on two pages": [_shop(range(4)), _shop(range(4, 7))],
    "a list of one": [_shop(range(1))],
    "an empty page": ["<body></body>"],
    "empty and bare items": ["<ul><li></li><li>text</li><li><br></li><li><a>x</a><img></li></ul>"],
    "items with nothing in common": [
        "<ul><li><table><tr><td>1<td>2</table></li><li>a <b>b</b> c<hr>d</li><li><p>e</p></li></ul>"
    ],
    "non-Latin text": ["<ul><li><b>瓦尔登湖</b> ４５元</li><li><b>والدن</b> ١٢ ر.س</li></ul>"],
    "deep nesting": ["<ul>" + f"<li>{'<div>' * 100}deep{'</div>' * 100}</li>" * 2 + "</ul>"],
}
"""Each site's pages. Their records are the ``li`` elements."""


def page_sources(registry: Registry) -> dict[str, list[Source]]:
    """Return fresh trees for a pass over one source: induced ones, and one as a tree file gives."""
    written = source(
        SITES["a list on two pages"],
        at("basic", "h1"),
        at("set", "ul/li", at("basic", "h3"), at("set", "p/span"), at("basic", "p[2]/text()")),
        at("set", "div/a"),
    )
    trees = {"a tree written by hand": [written]}
    if any(extractor.is_default for extractor in registry.extractors.values()):
        trees |= {name: [source(pages, registry=registry)] for name, pages in SITES.items()}
    return trees


def table_sources() -> dict[str, list[Source]]:
    """Return fresh tables for a pass over all sources."""
    apart = [{"title": t, "author": by[0], "price": price} for t, by, price, _ in _BOOKS]
    joined = [{"book": f"{t} by {by[0]}", "cost": f"Price: {price}"} for t, by, price, _ in _BOOKS]
    return {
        "one table": [_table("a", apart)],
        "tables that are cut differently": [_table("a", apart), _table("b", joined)],
        "a table without records": [_table("a", apart), _table("b", [])],
    }


def _table(name: str, rows: list[dict[str, str]]) -> Source:
    root = SchemaType(Kind.SET, [Instance(text=" ".join(row.values())) for row in rows])
    for key in rows[0] if rows else ():
        pairs = zip(rows, root.instances, strict=True)
        values = [Instance(parent=record, text=row[key]) for row, record in pairs]
        root.children.append(SchemaType(Kind.BASIC, values, name=key))
    assign_ids(root)
    return Source(name, root)
