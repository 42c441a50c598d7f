"""The data that generated pages embed: an application's state, and schema.org items."""

import json

from small_sites.habits import ENGLISH, SYLLABLES


def as_script(rows, chance):
    """The state of an application: its records if it has any, among settings that are none."""
    slots = [
        {"id": f"ad-slot-{n}", "path": f"/1234/site/unit{n}", "size": "300x250"}
        for n in range(chance.randint(2, 14))
    ]
    menu = [
        {"label": word.title(), "href": f"/{word}"}
        for word in chance.sample(SYLLABLES, chance.randint(2, 9))
    ]
    phrases = [
        {"key": f"form.label{n}", "text": " ".join(chance.choices(SYLLABLES, k=6))}
        for n in range(chance.randint(5, 60))
    ]
    state = {
        chance.choice(["ads", "slots", "adUnits"]): slots,
        chance.choice(["nav", "menu"]): menu,
        chance.choice(["i18n", "messages", "translations", "locale"]): {"en": phrases},
    }
    state = {key: value for key, value in state.items() if not rows or chance.random() < 0.35}
    if rows:
        title = chance.choice(["title", "name"])
        objects = [
            {"id": chance.randint(1, 10**5)}
            | {title if k == "title" else k: v for k, v in row.items()}
            for row in rows
        ]
        if chance.random() < 0.5:
            objects = [{k: v for k, v in found.items() if k != "id"} for found in objects]
        holder = chance.choice(["items", "results", "products", "list", "entries", "data", "hits"])
        holder = chance.choice([holder, holder, chance.choice(ENGLISH)])
        state[holder] = chance.choice(
            [objects] * 4
            + [
                {"edges": [{"node": found} for found in objects]},
                {str(100 + number): found for number, found in enumerate(objects)},
            ]
        )
        if len(state) == 1 and chance.random() < 0.3:
            return f"<script>{holder} = {json.dumps(objects)}</script>"
        state |= {"total": chance.randint(10, 99)} if chance.random() < 0.4 else {}
    return '<div id="app"></div>' * bool(rows) + _script(state, chance)


def as_item_list(rows):
    items = [{"name" if k == "title" else k: v for k, v in row.items() if v} for row in rows]
    listed = [{"@type": "ListItem", "position": n, "item": item} for n, item in enumerate(items, 1)]
    return _json_ld({"@type": "ItemList", "itemListElement": listed})


def _json_ld(item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def as_state(row, chance):
    """The same for a page that is one record."""
    key = chance.choice(["product", "item", "article", "entry", "data"])
    own = {name: value for name, value in row.items() if value}
    return '<div id="app"></div>' + _script({key: own}, chance)


def _script(state, chance):
    text = json.dumps({"props": {"pageProps": state}} if chance.random() < 0.4 else state)
    scripts = [
        f'<script id="__NEXT_DATA__" type="application/json">{text}</script>',
        f"<script>window.__STATE__ = {text};</script>",
    ]
    return chance.choice(scripts)


def as_item(site, row):
    """Return JSON-LD, and the columns that it states. Its other items are not the page's own."""
    stranger = {"@type": "Person", "name": site.words(2).title()}
    stated, item = {}, {"@type": "Article", "headline": row["title"]}
    if site.subject == "recipe":
        stated = {name: row[name] for name in ("ingredients", "steps")}
        item = {
            "@type": "Recipe",
            "name": row["title"],
            "recipeIngredient": row["ingredients"],
            "recipeInstructions": [{"@type": "HowToStep", "text": step} for step in row["steps"]],
        }
    elif site.subject == "product":
        stated = {
            name: f"{site.number(5, 60) + more}.00"
            for name, more in (("price", 0), ("old_price", 60))
        }
        former = {
            "priceType": "https://schema.org/StrikethroughPrice",
            "price": stated["old_price"],
        }
        prices = [
            {"@type": "UnitPriceSpecification", "priceCurrency": "USD"} | price
            for price in (former, {"price": stated["price"]})
        ]
        item = {
            "@type": "Product",
            "name": row["title"],
            "offers": {"@type": "Offer", "priceSpecification": prices},
        }
    key, kind = site.pick(
        [
            ("hasPart", "ImageObject"),
            ("hasPart", "VideoObject"),
            ("comment", "Comment"),
            ("review", "Review"),
            ("citation", "Article"),
        ]
    )
    item[key] = [{"@type": kind, "author": stranger}]
    if not row.get("author"):
        stated["author"] = None
    return _json_ld(item), stated
