"""A made-up book shop: seeded records, and pages that show them."""

from html import escape
from random import Random

import schemafilter

WORDS = [
    "River",
    "Night",
    "Garden",
    "Winter",
    "Glass",
    "Stone",
    "Harbour",
    "Letters",
    "Silence",
    "Map",
    "Orchard",
    "Road",
    "Salt",
]
FIRST = [
    "Ann",
    "Boris",
    "Chloe",
    "Dmitri",
    "Elena",
    "Farid",
    "Greta",
    "Hugo",
    "Ines",
    "Jonas",
    "Kira",
    "Luis",
]
LAST = [
    "Abbott",
    "Brandt",
    "Castillo",
    "Dubois",
    "Eriksen",
    "Fontaine",
    "Gallo",
    "Hayes",
    "Ivanov",
    "Jensen",
    "Kowalski",
]
BRANDS = ["Penguin", "Faber", "Vintage", "Picador", "Granta"]


def books(count, seed=0):
    random = Random(seed)
    return [
        {
            "title": "The {} of the {} and {}".format(*random.sample(WORDS, 3)),
            "author": f"{random.choice(FIRST)} {random.choice(LAST)}",
            "price": f"${random.randint(4, 60)}.{random.randint(10, 99)}",
            "rating": f"{random.randint(1, 4)}.{random.randint(0, 9)} stars",
            "brand": random.choice(BRANDS),
            "added": f"2024-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
        }
        for _ in range(count)
    ]


ITEM = (
    '<li class="book"><h3 class="title">{title}</h3><p class="author">{author}</p>'
    '<span class="price">{price}</span> <span class="rating">{rating}</span></li>'
)
REDESIGNED = (
    '<article class="c1"><div class="c2"><b class="c3">{rating}</b> <b class="c4">{price}</b></div>'
    '<address class="c5">{author}</address><h2 class="c6">{title}</h2></article>'
)


def items(records, item=ITEM):
    return "".join(item.format_map({k: escape(v) for k, v in one.items()}) for one in records)


def page(content, around='<ul class="results">{}</ul>'):
    main = around.format(content)
    return f"<html><body><h1>Shop</h1><main>{main}</main><footer>Since 1901</footer></body></html>"


def named_like(record, wrapper, shown_on):
    """The wrapper's fields that give this record's values, under its names."""
    (read, *_) = wrapper.extract(shown_on)
    own = {value: name for name, value in reversed(read.items()) if isinstance(value, str)}
    names = {own[value]: name for name, value in record.items() if value in own}
    kept = [name for name in wrapper.columns if name in names]
    return schemafilter.edit(schemafilter.edit(wrapper, keep=kept), rename=names)
