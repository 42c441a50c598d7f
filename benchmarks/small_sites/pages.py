"""Generated sites whose pages are one record each."""

from small_sites.data import as_item, as_state
from small_sites.habits import LABELS, Site

OTHER_SUMS = [
    "or 4 payments of {}", "From {} a month", "Finance from {} per month", "{} monthly",
    "Shipping {}", "You save {}", "{} excl. VAT", "Free delivery over {}", "ab {} monatlich",
    "Finanzierung ab {} mtl.", "zzgl. {} Versand", "ou 3 x {} sans frais", "dès {} par mois",
    "12 cuotas de {}", "em 10x de {} sem juros", "Raty od {} miesięcznie", "splátka {} měsíčně",
    "vanaf {} per maand", "в рассрочку от {} в месяц", "rate da {} al mese",
]  # fmt: skip
"""Amounts that stand at a price and are not the price."""


def detail_site(seed):
    """Return some pages that are one record each, each with its one row."""
    site = Site(seed)
    sheet = [
        site.words(1) + site.words(1) for _ in range(site.pick([2, 3, 4, 5, 5, 12, 30, 70]))
    ] * site.chance(0.5)
    if sheet and site.chance(0.4):  # The sheet is all that it has.
        site.fields, site.absent = [], []
    moved = [
        name for name in site.fields if name in LABELS and "price" not in name and site.chance(0.4)
    ]
    labels = {name: site.pick(LABELS.get(name, [name.title()])) for name in (*moved, *sheet)}
    around, line = site.pick(
        [
            ("table", "<tr><th>{}</th><td>{}</td></tr>"),
            ("table", "<tr><th>{}</th><td>{}</td></tr>"),
            ("dl", "<dt>{}</dt><dd>{}</dd>"),
            ("ul", "<li><b>{}:</b> {}</li>"),
            ("ul", "<li><span>{}</span> <b>{}</b></li>"),
            ("div", "<div><span>{}</span><span>{}</span></div>"),
        ]
    )
    header = "<tr><th>Property</th><th>Value</th></tr>" * (around == "table" and site.chance(0.3))
    extras = site.random.sample(
        ["related", "reviews", "cards", "cards", "money"], site.number(0, 2)
    )
    has_teasers_first, has_groups = site.chance(0.35), site.chance(0.5)
    box = site.pick(["aside", "div", "section"])
    teased = site.pick(
        [name for name in site.fields if name in ("author", "date", "price")] or ["price"]
    )
    sums = site.random.sample(OTHER_SUMS, site.pick([0, 1, 1, 2]) * ("price" in site.fields))
    are_sums_first, has_item, is_an_app = site.chance(0.4), site.chance(0.25), site.chance(0.05)
    motto, gap = site.words(3).title() * site.chance(0.1), site.pick([" ", "<br>"])

    def teaser():
        """Another record's link, with one of the facts that the page's own record has too."""
        fact = site.tag("span", teased, site.value(teased))
        line = site.tag("div", "meta", "by " * (teased == "author") + fact)
        return f'<a href="/{site.words(1)}">{site.name()}</a> {line}'

    def other_sum(form):
        amount = site.tag("span", "price", site.money.format(1, site.number(10, 99)))
        parts = (site.tag("span", "note", text) if text else "" for text in form.split("{}"))
        return site.tag("div", "price-info", f" {amount} ".join(parts))

    def extra(kind):
        if kind == "money":
            sums = (f"${site.number(2, 40)} million", f"${site.number(1, 5)},000")
            return "".join(f"<p>{site.name()} {amount} {site.sentence()}</p>" for amount in sums)
        if kind == "related":
            return site.tag("div", kind, site.links(site.number(2, 5), 2))
        items = (
            f"<b>{site.value('author')}</b> <p>{site.sentence()}</p>"
            if kind == "reviews"
            else teaser()
            for _ in range(site.number(2, 4))
        )
        lines = "".join(f"<li>{item}</li>" for item in items)
        return "<h2>{}</h2>".format(
            "Reviews"
            if kind == "reviews"
            else site.pick(["More", "Related", "See also", "Popular", "Most read"])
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
    for _ in range(site.pick([1, 1, 2, 3, 3])):
        row, shown = site.record()
        row |= {"title": site.name()}
        row |= {
            name: site.words(site.number(1, 2)).title() if site.chance(0.8) else None
            for name in sheet
        }
        stated = {name: row[name] for name in labels if row[name] and name != "availability"}
        if is_an_app:
            row = {
                name: cell
                for name, cell in row.items()
                if name not in ("availability", "start_date", "end_date")
            }
            pages.append(
                (
                    site.page(
                        site.firm,
                        f"<h1>{site.firm}</h1>" * has_groups + as_state(row, site.random),
                    ),
                    [row],
                )
            )
            continue
        script = ""
        if site.subject == "recipe":
            row["ingredients"] = [
                f"{site.number(1, 400)} g {site.words(2)}" for _ in range(site.number(3, 8))
            ]
            row["steps"] = [site.sentence() for _ in range(site.number(2, 5))]
        if has_item and not (site.subject == "product" and "price" in site.fields):
            script, declared = as_item(site, row)
            row |= declared
        facts = [
            site.facts({n: t for n, t in shown.items() if n not in stated}),
            *map(other_sum, sums),
        ]
        parts = [
            f"<h1>{row['title']}{f'{gap}<small>{motto}</small>' * bool(motto)}</h1>",
            *(facts[::-1] if are_sums_first else facts),
        ]
        parts += [
            site.tag(
                around,
                "facts",
                header + "".join(line.format(labels[n], v) for n, v in stated.items()),
            )
        ]
        if site.subject == "recipe" and not (has_item and has_groups):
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
            f"<{box}>{others}</{box}><article>{''.join(parts)}</article>"
            if has_teasers_first
            else "".join(parts) + others
        )
        title = f"{row['title']} {motto}".strip() if site.has_titles else site.firm
        pages.append((site.page(title, content + script), [row]))
    return pages
