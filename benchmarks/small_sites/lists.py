"""Generated sites whose pages hold a list of records."""

from small_sites.data import as_item_list, as_script
from small_sites.habits import LABELS, MONTHS, OWN_VALUES, Site

ADVERTS = ["Sponsored", "Sponsored", "Ad", "Advertisement", "Promoted", "Anzeige", "Publicité"]
BODIES = ["Board", "Committee", "Council", "Panel", "Hearing", "Commission", "Working Group"]


def list_site(seed):
    """Return some pages, each with the rows of its list."""
    site = Site(seed)
    outer, item = site.pick([("ul", "li"), ("div", "div"), ("div", "article"), ("table", "tr")])
    is_linked, is_headed, name = site.chance(0.7), site.chance(0.7), site.name()
    if item != "tr" and site.chance(0.3):
        site.fields, site.absent = site.fields[-1:] * site.chance(0.6), []
    head = site.pick(["h2", "h3", "h3", "b", "span", "div"])
    has_heading, are_categories = site.chance(0.6), site.chance(0.5)
    button = site.pick(["", "", "<button>Add to basket</button>", '<a href="/save">Save this</a>'])
    has_image, has_side, is_data = site.chance(0.3), site.chance(0.3), site.chance(0.22)
    files = site.random.sample(["agenda", "minutes", "video"], 2) if site.subject == "event" else []
    is_dated = site.chance(0.15)
    badge = site.pick(ADVERTS) * (item != "tr" and site.chance(0.2))
    is_mixed = item != "tr" and not badge and site.chance(0.2)
    size = site.pick([2, 2, 3, 3, 4, 4, 4, 5, 6, 8, 12, 24])

    directory = f"<div>{site.links(site.number(12, 50), 2)}</div>" * site.chance(0.1)

    folder, ends = site.pick(["item", "p", site.words(1)]), site.pick([[""], range(100, 9000)])
    has_intro, paragraphs = (
        site.chance(0.25),
        site.pick([0] * 6 + [1, 3]) * ("description" not in site.fields),
    )

    def render():
        row, shown = site.record()
        title, url = (
            site.name() + f" {site.pick(MONTHS)} 2024" * is_dated,
            f"/{folder}/{site.words(1)}{site.words(1)}{site.pick(ends)}",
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
        if (
            is_mixed and not is_data and site.chance(0.35)
        ):  # Another kind of result, which is a record too.
            inside = f"<div><h4><em>{link}</em></h4><p>{site.words(3)}</p></div>"
            return dict.fromkeys(row) | {k: row[k] for k in ("title", "url") if k in row}, site.tag(
                item, site.subject, inside
            )
        if paragraphs:
            row["description"] = " ".join(site.sentence() for _ in range(paragraphs))
            after.append(f"<p>{row['description']}</p>")
        return row, site.tag(item, "item", " ".join([*parts, site.facts(shown), *after, button]))

    def advert():
        text = f"<small>{badge}</small><h3><em>{site.name()}</em></h3><em>{site.words(3)}</em>"
        return site.tag(item, "promoted" if size % 2 else "other", text)

    names = ["title", *site.fields, *["files"] * bool(files)]
    header = "".join(f"<th>{site.pick(LABELS.get(n, [n.title()]))}</th>" for n in names)
    header = f"<tr>{header}</tr>" * (item == "tr" and is_headed)
    pages = []
    for _ in range(site.pick([1, 1, 2, 2])):
        rows, items = zip(*(render() for _ in range(size)), strict=True)
        if badge and size > 3:
            items = [one + advert() * (at % (2 + size % 3) == 1) for at, one in enumerate(items)]
        content = site.tag(outer, "items", header + "".join(items))
        side = f"<aside>{site.links(4, 3)}</aside>" * has_side
        if is_data and is_mixed:
            content = as_item_list(rows)
        elif is_data:
            content = as_script([{k: v for k, v in row.items() if v} for row in rows], site.random)
        elif site.chance(0.15):
            side += as_script(None, site.random)
        name = site.name() if are_categories else name
        heading = f"<h1>{name}</h1>" * has_heading
        heading += (
            f"<p>{' '.join(site.sentence() for _ in range(site.number(1, 3)))}</p>" * has_intro
        )
        pages.append((site.page(name, directory + heading + content + side), rows))
    return pages


def table_site(seed):
    """A table of data under headers of its own, at times in sections, whose headings are titles."""
    site = Site(seed)
    forms = [
        site.pick(["{W}", "{W} {w}"]),
        *(site.pick([*OWN_VALUES, "Yes", "{W}", "{Y}", "{Y}"]) for _ in range(site.number(1, 5))),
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


def schedule_site(seed):
    """A table of meetings, with the day and the hour in one cell and the papers in another."""
    site = Site(seed)
    joint, is_headed = site.pick(["<br>", " ", " - ", ", ", " at "]), site.chance(0.75)
    headers = {
        "title": site.pick(["Meeting", "Event", "Name", "Body", "Sitzung", "Committee"]),
        "date": site.pick(["Date", "When", "Date and time", "Termin"]),
        "location": site.pick(LABELS["location"]),
        "papers": site.pick(["Documents", "Papers", "Downloads"]),
    }
    order = [*site.random.sample(["title", "date"], 2), *["location"] * site.chance(0.7), "papers"]
    head = "<tr>" + "".join(f"<th>{headers[name]}</th>" for name in order) + "</tr>"
    rows, lines = [], ""
    for _ in range(site.number(4, 12)):
        row = {"title": f"{site.words(1).title()} {site.pick(BODIES)}"}
        row |= {name: site.value(name) for name in ("date", "time")}
        if "location" in order:
            row["location"] = f"{site.pick(['Room', 'Hall'])} {site.number(1, 30)}, {site.firm}"
        papers = ""
        for paper, share in (("Notice", 0.5), ("Agenda", 0.9), ("Minutes", 0.5)):
            href = f"/files/{site.number(1, 9000)}.pdf" if site.chance(share) else None
            papers += f'<div><a href="{href}">{paper}</a></div>' * bool(href)
            row |= {} if paper == "Notice" else {f"{paper.lower()}_url": href}
        cells = row | {"date": row["date"] + joint + row["time"], "papers": papers}
        lines += "<tr>" + "".join(f"<td>{cells[name]}</td>" for name in order) + "</tr>"
        rows.append(row)
    title = site.pick(["Meetings", "Calendar", site.name()])
    return [(site.page(title, f"<h1>{title}</h1><table>{head * is_headed}{lines}</table>"), rows)]


def thread_site(seed):
    """Posts under a heading of their own, in a row or each inside the post that it answers."""
    site = Site(seed)
    is_nested, is_dated, tag = (
        site.chance(0.7),
        site.chance(0.4),
        site.pick(["li", "div", "article"]),
    )
    post, holder = (
        site.pick(["comment", "post", "message", "reply"]),
        "ol" if tag == "li" else "div",
    )

    people = [site.words(1) for _ in range(site.number(3, 9))]

    def posts(count, rows):
        found = ""
        for _ in range(count):
            text = " ".join(site.sentence() for _ in range(site.pick([1, 1, 2])))
            row = {"author": site.pick(people), "text": text} | (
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
    for _ in range(site.pick([1, 2, 2])):
        rows, title = [], site.name() + site.pick(["?", ""])
        pages.append((site.page(title, f"<h1>{title}</h1>{posts(site.number(2, 6), rows)}"), rows))
    return pages
