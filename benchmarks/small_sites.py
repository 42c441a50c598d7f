"""Generates small, plain sites with their records, such as a first trial or a test suite uses.

Real pages are large and full of menus. Fitted on those alone, a decision would meet a page of
twenty lines with features far outside anything that it has seen. These sites also show the
ways of writing a value that the real ones have too seldom, such as a count before its label.
"""

import json
import random

SYLLABLES = "ka lo mi ren sa tor vi del an bu chel fen gar is mor nu pel ost ri wen".split()
MONTHS = "January March April May June July August October November December".split()
LABELS = {
    "price": ["Price", "Now", "Preis", "Prix", "Precio", "Our price"],
    "old_price": ["Was", "RRP", "Statt", "List price"],
    "date": ["Date", "Posted", "Published", "Datum", "Fecha"],
    "date_modified": ["Updated", "Last updated", "Aktualisiert", "Modified"],
    "author": ["Author", "By", "Autor", "Auteur"],
    "sku": ["SKU", "Art. no.", "Artikelnummer", "Item no.", "Réf.", "Product code"],
    "location": ["Location", "Where", "Ort", "Lieu"],
    "company": ["Company", "Employer", "Arbeitgeber"],
    "salary": ["Salary", "Pay", "Gehalt"],
    "availability": ["Availability", "Stock"],
    "area": ["Area", "Floor area", "Wohnfläche"],
    "bedrooms": ["Bedrooms", "Beds", "Schlafzimmer"],
    "bathrooms": ["Bathrooms", "Baths"],
}
UNITS = {
    "bedrooms": "bedrooms beds",
    "bathrooms": "bathrooms baths",
    "views": "views",
    "replies": "replies",
    "review_count": "reviews ratings Bewertungen",
    "comments": "comments",
    "likes": "likes",
}
SUBJECTS = {
    "product": "price old_price rating review_count sku availability brand description",
    "article": "author date category description date_modified views comments",
    "job": "company location salary date description",
    "event": "date time location price description",
    "property": "price bedrooms bathrooms area location",
    "book": "author price publisher isbn year",
    "topic": "author date replies views likes",
    "recipe": "author servings rating description",
}
TOLD_BY_FORM = {
    "price",
    "old_price",
    "date",
    "time",
    "description",
    "availability",
    "area",
    "salary",
}
MAY_NOT_VARY = ("author", "location", "category", "company", "brand")
OWN_VALUES = [
    "{n}",
    "{n}",
    "{s}",
    "{s}",
    "{n}%",
    "{s} cm",
    "${n}.50",
    "{w}",
    "{w}",
    "{W}",
    "{W} {s}",
    "{s}h {n}m",
    "{y}",
]
STOCK = {
    "In stock": "InStock",
    "Sold out": "OutOfStock",
    "Auf Lager": "InStock",
    "Out of stock": "OutOfStock",
    "Not currently in stock": "OutOfStock",
    "Only 3 left in stock": "InStock",
}


class Site:
    """One site's habits. Each field is written in the same way in all its records."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick, self.number = self.random.choice, self.random.randint
        self.has_classes = self.chance(0.6)
        self.menu = self.links(self.number(2, 8), 1) * self.chance(0.6)
        self.menu_tag, self.main = self.pick(["nav", "nav", "header"]), self.pick(["main", "div"])
        self.footer = f"<footer>{self.words(4)}</footer>" * self.chance(0.5)
        self.brand = self.pick(["", f" | {self.name()}", None])
        self.money = self.pick(["${}.{}", "£{}.{}", "{},{} €", "${},0{}", "${}.{}M", "{},{} zł"])
        self.day = self.pick(["{y}-0{m}-{d}", "{d} {M} {y}", "{M} {d}, {y}", "{d}.0{m}.{y}"])
        self.subject = self.pick(list(SUBJECTS))
        every = SUBJECTS[self.subject].split()
        self.fields = [name for name in every if self.chance(0.65)] or every[:1]
        if "price" not in self.fields and "old_price" in self.fields:
            self.fields.insert(0, "price")
        if "date" not in self.fields and "date_modified" in self.fields:
            self.fields.remove("date_modified")
        self.own = {
            self.words(1) + self.words(1): self.pick(OWN_VALUES)
            for _ in range(self.pick([0, 0, 1, 2, 3]))
        }
        """Fields of the site's own, which look like known ones but for their names."""
        self.fields += self.own
        self.fixed = {name: self.words(2).title() for name in MAY_NOT_VARY if self.chance(0.2)}
        self.has_ranges = self.subject == "event" and self.chance(0.4)
        self.absent = [name for name in every if name not in self.fields and self.chance(0.4)]
        self.forms = {name: self.form_of(name) for name in self.fields}
        self.cell = self.pick(["p", "p", "span", "div"])
        self.joint = self.pick([None, None, None, " | ", " · ", " - "])

    def chance(self, share):
        return self.random.random() < share

    def words(self, count):
        pick = self.random.choices
        return " ".join("".join(pick(SYLLABLES, k=self.number(1, 3))) for _ in range(count))

    def name(self):
        return self.words(self.number(1, 5)).capitalize()

    def sentence(self):
        return self.words(self.number(7, 22)).capitalize() + "."

    def links(self, count, words):
        texts = [self.words(words).title() for _ in range(count)]
        return "<ul>" + "".join(f'<li><a href="/{t[:4]}">{t}</a></li>' for t in texts) + "</ul>"

    def value(self, name):
        n = self.number
        if name in self.own:
            word = self.words(1)
            return self.own[name].format(
                n=n(2, 99), s=n(0, 9), w=word, W=word.title(), y=n(1950, 2024)
            )
        if name in self.fixed:
            return self.fixed[name]
        if name == "date" and self.has_ranges and self.chance(0.7):
            return f"{n(1, 14)}–{n(15, 28)} {self.pick(MONTHS)} {n(2024, 2026)}"
        if name.startswith("date"):
            return self.day.format(y=n(2019, 2025), m=n(1, 9), d=n(10, 28), M=self.pick(MONTHS))
        if name.endswith("price"):
            return self.money.format(n(2, 90) + 90 * (name == "old_price"), n(10, 99))
        return {
            "time": f"{n(10, 21)}:{self.pick(['00', '30'])}",
            "rating": f"{n(3, 4)}.{n(0, 9)}",
            "sku": f"{self.words(1)[:2].upper()}-{n(1000, 9999)}",
            "isbn": f"978{n(10**9, 10**10 - 1)}",
            "year": str(n(1850, 2020)),
            "salary": self.pick([f"£{n(20, 40)},000 - £{n(41, 60)},000", f"${n(50, 90)}k a year"]),
            "area": f"{n(30, 240)} m²",
            "availability": self.pick(list(STOCK)),
            "description": self.sentence(),
            "author": self.words(2).title(),
            **dict.fromkeys(("bedrooms", "bathrooms", "servings"), str(n(1, 6))),
            **dict.fromkeys(
                ("views", "replies", "review_count", "comments", "likes"), self.count()
            ),
        }.get(name) or self.words(n(1, 2)).title()

    def count(self):
        return self.pick(
            [str(self.number(2, 900))] * 4 + [f"{self.number(1, 9)}.{self.number(1, 9)}k"]
        )

    def form_of(self, name):
        """How a value stands in its text. Something must say what it is."""
        label = self.pick(LABELS.get(name, [name.replace("_", " ").capitalize()]))
        forms = [f"{label}: {{}}", f"<b>{label}:</b> {{}}"] * (name != "description")
        forms += ["{}"] * 4 * (self.has_classes or name in TOLD_BY_FORM)
        if name in UNITS:
            unit = self.pick(UNITS[name].split())
            forms += [f"{{}} {unit}", f"<b>{{}}</b> {unit}", f"<b>{{}}</b> <span>{unit}</span>"] * 2
        forms += {
            "author": ["by {}", "By {}", 'by <a href="/who/1">{}</a>', "von {}"] * 2,
            "rating": ["{} out of 5 stars", '<i aria-label="{} out of 5 stars"></i>', "★ {}"] * 2,
            "review_count": ["({})", "({} reviews)"] * 2 * ("rating" in self.fields),
            "area": ["{} built", "{} living space", "approx. {}"] * 2,
            "date": ["Published {}", "Posted on {}", "<time>{}</time>"],
            "salary": [
                f"{self.words(5).capitalize()} {word} {{}} {self.words(3)}."
                for word in ("pays", "salary range is", "base pay for this role is")
            ]
            * 2,
        }.get(name, [])
        only = {
            "old_price": ["<del>{}</del>", "<s>{}</s>", f"{label} {{}}"],
            "date_modified": [f"{label} {{}}"],
        }
        return self.pick(only.get(name, forms))

    def tag(self, tag, role, inside):
        attribute = f' class="{role.replace("_", "-")}"' * self.has_classes
        return f"<{tag}{attribute}>{inside}</{tag}>"

    def record(self):
        """Return a row, and the markup of each value."""
        row = {name: self.value(name) for name in self.fields}
        row |= {
            name: None
            for name in ("old_price", "date_modified")
            if name in row and self.chance(0.3)
        }
        shown = {name: self.forms[name].format(value) for name, value in row.items() if value}
        if "availability" in row and self.chance(0.3):
            shown["availability"] = (
                f"<span hidden>{self.pick(list(STOCK))}</span>{shown['availability']}"
            )
        if self.has_ranges and "date" in row:
            row["start_date"] = row["end_date"] = row["date"]
        if "availability" in row:
            row["availability"] = STOCK[row["availability"]]
        return row | dict.fromkeys(self.absent), shown

    def facts(self, shown):
        """Some values share a line, if each says what it is without a class."""
        plain = [
            n for n in shown if n != "description" and (n in TOLD_BY_FORM or self.forms[n] != "{}")
        ]
        line = plain[:3] if self.joint else []
        parts = [
            self.tag(self.cell, name, text) for name, text in shown.items() if name not in line
        ]
        return " ".join(
            [self.tag("p", "meta", self.joint.join(map(shown.get, line)))] if line else []
        ) + " ".join(parts)

    def page(self, title, content):
        menu = f"<{self.menu_tag}>{self.menu}</{self.menu_tag}>" * bool(self.menu)
        head = "" if self.brand is None else f"<title>{title}{self.brand}</title>"
        main = f"<{self.main}>{content}</{self.main}>"
        return f"<html><head>{head}</head><body>{menu}{main}{self.footer}"


def list_site(seed):
    """Return some pages, each with the rows of its list."""
    site = Site(seed)
    outer, item = site.pick([("ul", "li"), ("div", "div"), ("div", "article"), ("table", "tr")])
    is_linked, is_headed, name = site.chance(0.7), site.chance(0.7), site.name()
    if item == "li" and site.chance(0.2):
        site.fields, site.absent = [], []
    head = site.pick(["h2", "h3", "h3", "b", "span"])
    heading = f"<h1>{name}</h1>" * site.chance(0.6)
    button = site.pick(["", "", "<button>Add to basket</button>", '<a href="/save">Save this</a>'])
    has_image, has_side, is_data = site.chance(0.3), site.chance(0.3), site.chance(0.12)
    files = site.random.sample(["agenda", "minutes", "video"], 2) if site.subject == "event" else []
    is_dated = site.chance(0.15)
    size = site.pick([2, 3, 3, 4, 4, 5, 6, 8, 12])

    def render():
        row, shown = site.record()
        title, url = (
            site.name() + f" {site.pick(MONTHS)} 2024" * is_dated,
            f"/item/{site.number(1, 9000)}",
        )
        row |= {"title": title} | ({"url": url} if is_linked else {})
        link, after = f'<a href="{url}">{title}</a>' if is_linked else title, []
        for file in files * (not is_data):
            row[f"{file}_url"] = href = (
                f"/files/{site.number(1, 9000)}.pdf" if site.chance(0.7) else None
            )
            after += [f'<a href="{href}">{file.title()}</a>'] * bool(href)
        if item == "tr":
            cells = [(row if is_headed else shown).get(name) or "" for name in site.fields]
            cells = [link, *cells, *[" ".join(after)] * bool(files)]
            return row, "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
        if has_image:
            row["image"] = f"/img/{site.number(1, 9000)}.jpg"
        parts = [f'<img src="{row.get("image")}">' * has_image, site.tag(head, "title", link)]
        return row, site.tag(item, "item", " ".join([*parts, site.facts(shown), *after, button]))

    names = ["title", *site.fields, *["files"] * bool(files)]
    header = "".join(f"<th>{site.pick(LABELS.get(n, [n.title()]))}</th>" for n in names)
    header = f"<tr>{header}</tr>" * (item == "tr" and is_headed)
    pages = []
    for _ in range(site.pick([1, 1, 2])):
        rows, items = zip(*(render() for _ in range(size)), strict=True)
        content = site.tag(outer, "items", header + "".join(items))
        side = f"<aside>{site.links(4, 3)}</aside>" * has_side
        if is_data:
            content = as_script([{k: v for k, v in row.items() if v} for row in rows], site.random)
        elif site.chance(0.15):
            side += as_script(None, site.random)
        pages.append((site.page(name, heading + content + side), rows))
    return pages


def table_site(seed):
    """A table of data under headers of its own, at times in sections, whose headings are titles."""
    site = Site(seed)
    forms = [
        site.pick(["{W}", "{W} {w}"]),
        *(site.pick([*OWN_VALUES, "Yes", "{W}"]) for _ in range(site.number(1, 5))),
    ]
    site.own = {site.words(1) + site.words(1): form for form in forms}
    are_meetings = site.chance(0.25)
    names = ["date", "location"] if are_meetings else list(site.own)
    head = "".join(f"<th>{site.pick(LABELS.get(name, [name.title()]))}</th>" for name in names)
    intro, name = f"<p>{site.sentence()}</p>" * site.number(0, 2), site.name()
    sections = site.number(2, 3) if are_meetings else 1
    pages = []
    for _ in range(site.pick([1, 1, 1, 2])):
        rows, content = [], f"<h1>{name}</h1>" * site.chance(0.7) + intro
        for _ in range(sections):
            some, title = (
                [{n: site.value(n) for n in names} for _ in range(site.number(3, 10))],
                site.name(),
            )
            cells = "".join(
                "<tr>" + "".join(f"<td>{v}</td>" for v in row.values()) + "</tr>" for row in some
            )
            content += f"<h2>{title}</h2>" * are_meetings + f"<table><tr>{head}</tr>{cells}</table>"
            rows += [row | ({"title": title} if are_meetings else {}) for row in some]
        pages.append((site.page(name, content), rows))
    return pages


def thread_site(seed):
    """Posts under a heading of their own, in a row or each inside the post that it answers."""
    site = Site(seed)
    is_nested, is_dated, tag = (
        site.chance(0.6),
        site.chance(0.5),
        site.pick(["li", "div", "article"]),
    )
    post, holder = (
        site.pick(["comment", "post", "message", "reply"]),
        "ol" if tag == "li" else "div",
    )

    def posts(count, rows):
        found = ""
        for _ in range(count):
            row = {"author": site.words(1), "text": site.sentence()} | (
                {"date": site.value("date")} if is_dated else {}
            )
            rows.append(row)
            inside = "".join(
                '<{0} class="{1}">{2}</{0}>'.format("p" if n == "text" else "span", n, row[n])
                for n in sorted(row)
            )
            inside += (
                posts(site.number(1, 2), rows)
                if is_nested and site.chance(0.35) and len(rows) < 12
                else ""
            )
            found += f'<{tag} class="{post}">{inside}</{tag}>'
        return f'<{holder} class="{post}s">{found}</{holder}>'

    pages = []
    for _ in range(site.pick([1, 2])):
        rows, title = [], site.name() + site.pick(["?", ""])
        pages.append((site.page(title, f"<h1>{title}</h1>{posts(site.number(3, 6), rows)}"), rows))
    return pages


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
    text = json.dumps({"props": {"pageProps": state}} if chance.random() < 0.4 else state).replace(
        "</", "<\\/"
    )
    scripts = [
        f'<script id="__NEXT_DATA__" type="application/json">{text}</script>',
        f"<script>window.__STATE__ = {text};</script>",
    ]
    return '<div id="app"></div>' * bool(rows) + chance.choice(scripts)


def detail_site(seed):
    """Return some pages that are one record each, each with its one row."""
    site = Site(seed)
    sheet = [site.words(1) for _ in range(site.number(2, 5))] * site.chance(0.4)
    moved = [
        name for name in site.fields if name in LABELS and "price" not in name and site.chance(0.4)
    ]
    labels = {name: site.pick(LABELS.get(name, [name.title()])) for name in (*moved, *sheet)}
    around, line = site.pick(
        [
            ("table", "<tr><th>{}</th><td>{}</td></tr>"),
            ("dl", "<dt>{}</dt><dd>{}</dd>"),
            ("ul", "<li><b>{}:</b> {}</li>"),
            ("div", "<div><span>{}</span><span>{}</span></div>"),
        ]
    )
    extras = site.random.sample(
        ["related", "reviews", "cards", "instalments", "money"], site.number(0, 2)
    )
    has_teasers_first, has_groups = site.chance(0.3), site.chance(0.5)

    def extra(kind):
        if kind == "instalments":
            return f"<p>or 4 payments of {site.money.format(1, 25)}</p>" * ("price" in site.fields)
        if kind == "money":
            sums = (f"${site.number(2, 40)} million", f"${site.number(1, 5)},000")
            return "".join(f"<p>{site.name()} {amount} {site.sentence()}</p>" for amount in sums)
        if kind == "related":
            return site.tag("div", kind, site.links(site.number(2, 5), 2))
        items = (
            f"<b>{site.value('author')}</b> <p>{site.sentence()}</p>"
            if kind == "reviews"
            else f'<a href="/{site.words(1)}">{site.name()}</a> '
            + site.facts(dict(list(site.record()[1].items())[:1]))
            for _ in range(site.number(2, 4))
        )
        lines = "".join(f"<li>{item}</li>" for item in items)
        return "<h2>{}</h2>".format(
            "Reviews" if kind == "reviews" else site.pick(["More", "Related", "See also"])
        ) + site.tag("ul", kind, lines)

    def listed(name, items, tag):
        cut = (
            site.number(1, len(items) - 1) if has_groups and tag == "ul" and site.chance(0.7) else 0
        )
        groups = [group for group in (items[:cut], items[cut:]) if group]
        lists = [
            f"<h3>{site.name()}</h3>" * bool(cut)
            + f"<{tag}>"
            + "".join(f"<li>{i}</li>" for i in group)
            + f"</{tag}>"
            for group in groups
        ]
        return f"<h2>{name}</h2>" + site.tag("div", name.lower(), "".join(lists))

    pages = []
    for _ in range(site.pick([1, 1, 2, 3])):
        row, shown = site.record()
        row |= {"title": site.name()} | {name: site.words(2).title() for name in sheet}
        stated = {name: row[name] for name in labels if row[name] and name != "availability"}
        parts = [
            f"<h1>{row['title']}</h1>",
            site.facts({n: t for n, t in shown.items() if n not in stated}),
        ]
        parts += [
            site.tag(around, "facts", "".join(line.format(labels[n], v) for n, v in stated.items()))
        ]
        if site.subject == "recipe":
            row["ingredients"] = [
                f"{site.number(1, 400)} g {site.words(2)}" for _ in range(site.number(3, 8))
            ]
            row["steps"] = [site.sentence() for _ in range(site.number(2, 5))]
            parts += [
                listed("Ingredients", row["ingredients"], "ul"),
                listed("Method", row["steps"], "ol"),
            ]
        if site.subject in ("article", "topic"):
            paragraphs = [f"{site.sentence()} {site.sentence()}" for _ in range(site.number(3, 6))]
            row["body"] = " ".join(paragraphs)
            parts += [site.tag("div", "text", "".join(f"<p>{text}</p>" for text in paragraphs))]
        others = "".join(map(extra, extras))
        content = (
            f"<aside>{others}</aside>{''.join(parts)}"
            if has_teasers_first
            else "".join(parts) + others
        )
        pages.append((site.page(row["title"], content), [row]))
    return pages


KINDS = (
    list_site,
    detail_site,
    list_site,
    detail_site,
    table_site,
    list_site,
    detail_site,
    table_site,
    list_site,
    detail_site,
    detail_site,
    thread_site,
)
"""In turn."""
