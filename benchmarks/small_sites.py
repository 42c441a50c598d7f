"""Generates small, plain sites, such as a first trial or a test suite uses.

Real pages are large and full of menus. Fitted on those alone, a decision would meet a page of
twenty lines with features far outside anything that it has seen.
"""

import random

SYLLABLES = "ka lo mi ren sa tor vi del an bu chel fen gar is mor nu pel ost ri wen".split()


class Site:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.has_classes = self.chance(0.7)
        self.menu = self.links(self.random.randint(2, 8), 1) * self.chance(0.7)
        self.menu_tag = self.random.choice(["nav", "nav", "header", "div"])
        self.footer = f"<footer>{self.words(4)}</footer>" * self.chance(0.6)
        self.main = self.random.choice(["main", "div", "div"])

    def chance(self, share):
        return self.random.random() < share

    def words(self, count):
        pick = self.random.choices
        return " ".join("".join(pick(SYLLABLES, k=self.random.randint(1, 3))) for _ in range(count))

    def name(self):
        return self.words(self.random.randint(1, 4)).title()

    def links(self, count, words):
        texts = [self.words(words).title() for _ in range(count)]
        return "<ul>" + "".join(f'<li><a href="/{t}">{t}</a></li>' for t in texts) + "</ul>"

    def value(self, kind):
        number = self.random.randint
        return {
            "price": f"${number(2, 90)}.{number(10, 99)}",
            "date": f"20{number(10, 25)}-0{number(1, 9)}-{number(10, 28)}",
            "count": str(number(1, 900)),
            "author": self.words(2).title(),
            "summary": self.words(number(6, 18)).capitalize() + ".",
        }[kind]

    def kinds(self, least, most):
        every = ["price", "date", "count", "author", "summary"]
        return self.random.sample(every, self.random.randint(least, most))

    def tag(self, tag, role, inside):
        attribute = f' class="{role}"' * self.has_classes
        return f"<{tag}{attribute}>{inside}</{tag}>"

    def page(self, title, content):
        menu = f"<{self.menu_tag}>{self.menu}</{self.menu_tag}>" * bool(self.menu)
        body = f"{menu}<{self.main}>{content}</{self.main}>{self.footer}"
        return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


def list_site(seed):
    """Return two pages, and for each the rows of its list. A row starts with its title."""
    site = Site(seed)
    outer, item = site.random.choice(
        [("ul", "li"), ("div", "div"), ("div", "article"), ("table", "tr")]
    )
    kinds, is_linked, name = site.kinds(0 if item == "li" else 1, 4), site.chance(0.6), site.name()
    head = "td" if item == "tr" else site.random.choice(["h2", "h3", "b", "span"])
    cell = "td" if item == "tr" else site.random.choice(["p", "span"])
    header = "".join(f"<th>{site.words(1)}</th>" for _ in range(len(kinds) + 1))
    header = f"<tr>{header}</tr>" * (item == "tr" and site.chance(0.7))
    heading = f"<h1>{name}</h1>" * site.chance(0.6)
    has_tags, has_side = item != "tr" and kinds and site.chance(0.3), site.chance(0.3)
    size = site.random.choice([2, 3, 3, 4, 4, 5, 6, 8, 12])

    def render(title, *values):
        link = f'<a href="/item/{site.random.randint(1, 200)}">{title}</a>'
        parts = [site.tag(head, "title", link if is_linked else title)]
        parts += [site.tag(cell, kind, value) for kind, value in zip(kinds, values, strict=True)]
        parts += [site.links(site.random.randint(1, 4), 1)] if has_tags else []
        return site.tag(item, "item", " ".join(parts))

    pages = []
    for _ in range(2):
        rows = [[site.name(), *map(site.value, kinds)] for _ in range(size)]
        items = site.tag(outer, "items", header + "".join(render(*row) for row in rows))
        side = f"<aside>{site.links(4, 3)}</aside>" * has_side
        lines = (f"<tr><td>{site.name()}</td><td>{site.value('count')}</td></tr>" for _ in range(3))
        side += f"<table>{''.join(lines)}</table>" * (size > 4 and item != "tr")
        pages.append((site.page(name, heading + items + side), rows))
    return pages


def detail_site(seed):
    """Return three pages that are one record each, and for each its title and its other facts."""
    site = Site(seed)
    kinds, labelled = site.kinds(1, 4), site.kinds(2, 5) * site.chance(0.6)
    labels = [site.words(1).title() for _ in labelled]
    around, row = site.random.choice(
        [
            ("table", "<tr><th>{}</th><td>{}</td></tr>"),
            ("dl", "<dt>{}</dt><dd>{}</dd>"),
            ("ul", "<li><b>{}:</b> {}</li>"),
        ]
    )
    extras = site.random.sample(["steps", "related", "reviews", "text"], site.random.randint(1, 2))

    def extra(kind):
        count = site.random.randint(2, 5)
        if kind == "related":
            return site.tag("div", kind, site.links(count, 2))
        lines = [site.value("summary") for _ in range(count)]
        if kind == "text":
            return site.tag("div", kind, "".join(f"<p>{line}</p>" for line in lines))
        if kind == "reviews":
            lines = [f"<b>{site.value('author')}</b> <p>{line}</p>" for line in lines]
        return site.tag("ul", kind, "".join(f"<li>{line}</li>" for line in lines))

    pages = []
    for _ in range(3):
        title, values, facts = site.name(), [*map(site.value, kinds)], [*map(site.value, labelled)]
        parts = [f"<h1>{title}</h1>", *map(site.tag, "ppppp", kinds, values)]
        parts += [site.tag(around, "facts", "".join(map(row.format, labels, facts)))]
        pages.append(
            (site.page(title, "".join([*parts, *map(extra, extras)])), [title, *values, *facts])
        )
    return pages
