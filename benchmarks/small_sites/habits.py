"""How one generated site writes its values and frames its pages."""

import random
import re

SYLLABLES = "ka lo mi ren sa tor vi del an bu chel fen gar is mor nu pel ost ri wen".split()
ENGLISH = """
the of a and in for with our your all every new old home help about shop store book books news
story guide day week night open free best little great long green red garden house river town road
light paper music film game tea coffee bread lamp chair coat shoe bike boat bird tree stone glass
water winter summer north south city country market school office team people work life world part
page top box card row grid wrap main side content entry block unit thing
""".split()
MONTHS = "January March April May June July August October November December".split()
LABELS = {
    "price": ["Price", "Now", "Preis", "Prix", "Precio", "Our price"],
    "old_price": ["Was", "RRP", "Statt", "List price"],
    "date": ["Date", "Posted", "Published", "Datum", "Fecha"],
    "date_modified": ["Updated", "Last updated", "Aktualisiert", "Modified"],
    "author": ["Author", "By", "Autor", "Auteur"],
    "sku": ["SKU", "Art. no.", "Artikelnummer", "Item no.", "Réf.", "Product code"],
    "location": ["Location", "Where", "Room", "Place", "Ort", "Lieu"],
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
LINKED = {
    "author": "users author member profile",
    "brand": "brand brands manufacturer",
    "category": "category categories topics",
    "company": "company employers",
}
"""The folders that a value may link to."""
ICONS = {
    "views": "eye",
    "comments": "comment comments",
    "replies": "reply",
    "likes": "heart thumbs-up",
    "location": "map-marker",
    "bedrooms": "bed",
    "bathrooms": "bath",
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
OFFERS_PAY = (
    "pays",
    "salary range is",
    "we offer a salary of",
    "compensation for this position is",
    "the expected pay range is",
    "you will earn",
    "bietet ein Gehalt von",
    "le salaire est de",
)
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
        self.is_cryptic, self.own_roles = self.chance(0.6), {}
        """Its frame has no telling classes, so the trees cannot lean on the words alone."""
        self.is_english = self.chance(0.5)
        self.has_classes = self.chance(0.6)
        self.menu = self.links(self.number(2, 8), 1) * self.chance(0.6)
        if self.chance(0.3):
            self.menu = re.sub("</?[ul][li]>", " ", self.menu)
        self.has_titles = self.chance(0.8)
        self.menu_tag, self.main = self.pick(["nav", "nav", "header"]), self.pick(["main", "div"])
        self.footer = f"<footer>{self.phrase(4)}</footer>" * self.chance(0.5)
        self.brand = self.pick(["", f" | {self.name()}", None])
        self.money = self.pick(
            [
                "${}.{}",
                "£{}.{}",
                "{},{} €",
                "${},0{}",
                "${}.{}M",
                "{},{} zł",
                "{} 0{} kr",
                "{}{} Kč",
            ]
        )
        self.day = self.pick(["{y}-0{m}-{d}", "{d} {M} {y}", "{M} {d}, {y}", "{d}.0{m}.{y}"])
        self.pay = self.pick(
            ["£{},000 - £{},000", "${1}k a year", "${},500 - ${},000 per year", "{}.000 €"]
        )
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
        self.absent += [
            n
            for n in ("date", "author")
            if n not in (*self.fields, *self.absent) and self.chance(0.25)
        ]
        self.forms = {name: self.form_of(name) for name in self.fields}
        self.cell = self.pick(["p", "p", "span", "div"])
        self.is_dressed, self.firm = self.chance(0.5), self.words(2).title()
        """It has what a framework adds to every page: meta tags, a logo and a cookie notice."""
        self.joint = self.pick([None, None, None, " | ", " · ", " - "])

    def chance(self, share):
        return self.random.random() < share

    def words(self, count):
        pick = self.random.choices
        return " ".join("".join(pick(SYLLABLES, k=self.number(1, 3))) for _ in range(count))

    def phrase(self, count):
        return (
            " ".join(self.random.choices(ENGLISH, k=count))
            if self.is_english
            else self.words(count)
        )

    def name(self):
        return self.phrase(self.pick([1, 1, 2, 2, 3, 4, 5])).capitalize()

    def sentence(self):
        return self.phrase(self.number(7, 22)).capitalize() + "."

    def links(self, count, words):
        texts = [self.phrase(words).title() for _ in range(count)]
        return "<ul>" + "".join(f'<li><a href="/{t[:4]}">{t}</a></li>' for t in texts) + "</ul>"

    def value(self, name):
        n = self.number
        if name in self.own:
            word = self.words(1)
            return self.own[name].format(
                n=n(2, 99),
                s=n(0, 9),
                w=word,
                W=word.title(),
                y=n(1950, 2024),
                Y=self.pick(["Yes", "No"]),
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
            "salary": self.pay.format(n(20, 50), n(51, 99)),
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
            "salary": [f"{self.name()} {words} {{}}, {self.words(3)}." for words in OFFERS_PAY],
        }.get(name, [])
        forms += [f'<a href="/{path}/7">{{}}</a>' for path in LINKED.get(name, "").split()]
        forms += [f'<i class="fa fa-{icon}"></i> {{}}' for icon in ICONS.get(name, "").split()] * 2
        only = {
            "old_price": ["<del>{}</del>", "<s>{}</s>", f"{label} {{}}"],
            "date_modified": [f"{label} {{}}"],
        }
        return self.pick(only.get(name, forms))

    def tag(self, tag, role, inside):
        if self.is_cryptic and role not in self.fields:
            role = self.own_roles.setdefault(
                role, self.pick([self.words(3).replace(" ", ""), self.pick(ENGLISH)])
            )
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
        if self.is_dressed:
            host, path = (
                self.firm.split()[0].lower(),
                self.pick(["{w}", "{w}/{n}", "t/{n}", "{w}/{w}-{n}"]),
            )
            address = (
                f"https://{host}.example/{path.format(w=self.words(1), n=self.number(1, 900))}"
            )
            head += (
                f'<link rel="canonical" href="{address}">'
                f'<meta property="og:site_name" content="{self.firm}">'
            )
            menu = (
                f'<header><a class="logo" href="/">{self.firm}</a><nav>{self.menu}</nav></header>'
            )
            main += self.tag(
                "div", "cookie-notice", f"<p>{self.firm} uses cookies.</p><button>OK</button>"
            )
        return f"<html><head>{head}</head><body>{menu}{main}{self.footer}"
