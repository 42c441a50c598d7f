"""A shop of any size for crawls, and the table that it must give."""

_KINDS = ["Arc", "Banker", "Clip", "Dome", "Ember", "Fjord", "Globe"]
_METALS = ["Brass", "Steel", "Copper", "Nickel", "Bronze"]


def lamp(number):
    kind, metal = _KINDS[number % 7], _METALS[number % 5]
    return {
        "title": f"{kind} lamp no. {number}",
        "url": f"/lamp/{number}",
        "price": f"${20 + number * 3}.50",
        "description": f"Model {number} has a {metal.lower()} foot and gives a warm, even light.",
        "material": metal,
        "height": f"{30 + number} cm",
    }


def item(number, url=None):
    values = lamp(number)
    return (
        f'<li class="product"><h2 class="title"><a href="{url or values["url"]}">{values["title"]}'
        f'</a></h2><span class="price">{values["price"]}</span></li>'
    )


def items(numbers):
    return "".join(map(item, numbers))


def document(body):
    return (
        '<!DOCTYPE html><html><head><title>Lamps</title><link rel="icon" href="data:,"></head>'
        f'<body><header><a href="/">Home</a></header><main>{body}</main></body></html>'
    )


def list_page(rows, after=""):
    return document(f'<h1>Lamps</h1><ul class="products">{rows}</ul>{after}')


def detail_body(number):
    return (
        '<h1 class="title">{title}</h1><p class="price">{price}</p>'
        '<p class="description">{description}</p>'
        "<dl><dt>Material</dt><dd>{material}</dd><dt>Height</dt><dd>{height}</dd></dl>"
    ).format(**lamp(number))


def next_link(page, pages):
    return f'<nav><a href="/list?page={page + 1}">Next</a></nav>' * (page < pages)


def serve_shop(server, pages, pager=next_link, size=4):
    """Serve the list and its detail pages, and return the first page's address."""
    for page in range(1, pages + 1):
        numbers = range((page - 1) * size, page * size)
        server.serve(f"/list?page={page}", list_page(items(numbers), pager(page, pages)))
        for number in numbers:
            server.serve(f"/lamp/{number}", document(detail_body(number)))
    return server.url("/list?page=1")


def table(server, numbers, columns=("title", "url", "price")):
    rows = ({**lamp(number), "url": server.url(f"/lamp/{number}")} for number in numbers)
    return [{name: row[name] for name in columns} for row in rows]


def cells(records):
    return [{name: row[name] for name in row if not name.startswith("_")} for row in records]
