"""Small sites, each with one thing that an export has to express."""

import schemafilter
from schemafilter.wrapper.model import (
    FORMAT,
    RECORD,
    Ancestor,
    Field,
    Learned,
    Locator,
    Part,
    WrapperFile,
)

URL = "https://shop.example/list/"
TITLES = [
    "Walden", "Emma", "Dracula", "Ulysses", "Beloved", "Kim", "Middlemarch", "Persuasion",
    "Ivanhoe", "Rebecca", "Orlando", "Nostromo", "Candide", "Lolita", "Herzog",
]  # fmt: skip
NAMES = ["Ann Lee", "Bo Diaz", "Cy Young", "Di Prima", "Ed Wood", "Flo Rida", "Gil Scott"]


def page(record, numbers, around='<ul id="results">{}</ul>'):
    records = "".join(record(n, TITLES[n], NAMES[n % 7]) for n in numbers)
    return f"<html><body><h1>Shop</h1>{around.format(records)}</body></html>"


def learn(registry, record, around='<ul id="results">{}</ul>', records="list"):
    pages = [page(record, numbers, around) for numbers in (range(7), range(7, 12))]
    parsed = [schemafilter.parse_page(one, name=f"{n}.html") for n, one in enumerate(pages)]
    return schemafilter.learn(parsed, visual="off", records=records, registry=registry)


def card(n, title, name):
    badge = f'<span class="badge">Save {n}%</span>' * (n % 2)
    return (
        f'<li class="book"><img src="data:," data-src="/i/{n}.jpg">'
        f'<h2><a href="../b/{n}">{title}</a></h2><p class="by">Author: {name}</p>'
        f'<span class="price">${n}.50<i hidden> was more</i><script>x()</script></span>{badge}</li>'
    )


def offers(n, title, name):
    rows = "".join(
        f'<li><span class="seller">Stall {n}{k}</span><b class="cost">${n}.{k}0</b></li>'
        for k in range(2 + n % 2)
    )
    return f'<li class="book"><h2>{title}</h2><p>{name}, {1900 + n}</p><ol>{rows}</ol></li>'


def term(n, title, name):
    note = f'<dd class="note">Only {n + 2} left</dd>' * (n % 3 != 0)
    return f'<dt><a href="/b/{n}">{title}</a></dt><dd class="by">{name}</dd>{note}'


def row(n, title, name):
    return f"<tr><td>{title}</td><td>{name}</td><td>{1900 + n}</td></tr>"


def two_rows(n, title, name):
    return f"<tr><td><h3>{title}</h3></td></tr><tr><td><i>{name}</i> <tt>{1900 + n}</tt></td></tr>"


def snippet(n, title, name):
    return (
        f'<li><h2>{title}</h2><p><span class="date">May {n + 1}, 2020</span> A tale that'
        f" {name} tells of <em>whales</em> and {n + 2} ships</p></li>"
    )


def facts(n, title, name):
    lines = [f"<p><b>Editor:</b> {name}</p>"] * (n % 2) + [f"<p><b>ISBN:</b> 97{n}-1</p>"]
    lines += [f"<p><b>ISBN-13:</b> 978{n}-2</p>"] * (n % 3 != 0)
    return f"<li><h2>{title}</h2>{''.join(lines)}</li>"


TABLE = "<table><tr><th>Title</th><th>Author</th><th>Year</th></tr>{}</table>"


def values(records):
    """Each record's values, whatever learning has called them."""
    return [[value for key, value in one.items() if key != "_page"] for one in records]


def written(path, parts, fields):
    """A wrapper that is written out, where a test needs one exact shape of template."""
    slots = [one.slot for field in fields for one in field.walk() if not one.fields]
    locator = Locator(
        paths=[[Ancestor(tag=tag) for tag in path]],
        weights=dict.fromkeys(slots, 1.0),
        least_fit=0.4,
    )
    data = WrapperFile(
        format=FORMAT,
        records="list",
        learned=Learned(),
        fields=fields,
        locator=locator,
        template=Part(tag="", children=parts),
    )
    return schemafilter.Wrapper(data)


def offers_wrapper():
    inner = [Part(tag="span", text="seller"), Part(tag="b", text="cost")]
    offer = Part(tag="li", repeats=True, starts=["offers"], children=inner)
    parts = [
        Part(tag="h2", text="title"),
        Part(tag="p", text="by"),
        Part(tag="ol", children=[offer]),
    ]
    objects = Field(name="offers", slot="offers", kind="objects", many=True)
    objects.fields = _fields("seller", "cost")
    book = Part(tag="li", repeats=True, starts=[RECORD], children=parts)
    return written(["body", "ul"], [book], [*_fields("title", "by"), objects])


def two_rows_wrapper():
    def row_of(*parts, **others):
        cell = Part(tag="td", children=list(parts))
        inside = " ".join(["td", *(one.tag for one in parts)])
        return Part(tag="tr", repeats=True, inside=inside, children=[cell], **others)

    rows = [
        row_of(Part(tag="h3", text="title"), starts=[RECORD]),
        row_of(Part(tag="i", text="by"), Part(tag="tt", text="year")),
    ]
    return written(["body", "table"], rows, _fields("title", "by", "year"))


def _fields(*names):
    return [Field(name=name, slot=name) for name in names]
