"""The data that generated pages embed: an application's state, and schema.org items."""

import json

from small_sites.habits import SYLLABLES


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
    state = {
        chance.choice(["ads", "slots", "adUnits"]): slots,
        chance.choice(["nav", "menu"]): menu,
    }
    state = {key: value for key, value in state.items() if not rows or chance.random() < 0.5}
    if rows:
        title = chance.choice(["title", "name"])
        objects = [
            {"id": chance.randint(1, 10**5)}
            | {title if k == "title" else k: v for k, v in row.items()}
            for row in rows
        ]
        state[
            chance.choice(["items", "results", "products", "list", "entries", "data", "hits"])
        ] = objects
    return '<div id="app"></div>' * bool(rows) + _script(state, chance)


def as_state(row, others, chance):
    """The same for a page that is one record, at times with a list of others."""
    own = {key: value for key, value in row.items() if value}
    related = {chance.choice(["related", "similar", "recommendations"]): others} if others else {}
    key = chance.choice(["product", "item", "article", "entry", "data"])
    state = {key: own | related} if chance.random() < 0.5 else {key: own} | related
    return '<div id="app"></div>' + _script(state, chance)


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
    return f'<script type="application/ld+json">{json.dumps(item)}</script>', stated
