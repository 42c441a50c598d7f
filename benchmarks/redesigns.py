"""Generated redesigns of a page. Each changes its markup in place, and keeps all of its text."""

from hashlib import sha1

from lxml import etree

OTHER_TAG = {
    "div": "section", "section": "div", "article": "div", "ul": "div", "ol": "div", "li": "article",
    "p": "div", "span": "small", "h2": "h3", "h3": "h4", "h4": "h5", "h5": "h4", "b": "strong",
    "strong": "b", "dl": "div", "dt": "h6", "dd": "div",
}  # fmt: skip
WRAPPED = {"a", "span", "p", "h2", "h3", "h4", "h5", "img", "div"}


def rename_classes(root, records):
    """Every class and id becomes a hash, as a build tool leaves them."""
    for element in root.iter(etree.Element):
        for attribute in ("class", "id"):
            if names := element.get(attribute, "").split():
                element.set(attribute, " ".join(map(hashed, names)))


def hashed(name):
    return "".join(chr(ord("a") + byte % 26) for byte in sha1(name.encode()).digest()[:6])


def change_tags(root, records):
    for element in root.iter(*OTHER_TAG):
        element.tag = OTHER_TAG[element.tag]


def wrap_elements(root, records):
    """Each record gets an inner wrapper, and so does each innermost element of it."""
    for record in records:
        for element in list(record.iterdescendants(*WRAPPED)):
            if len(element) == 0:
                tag = "span" if element.tag in ("a", "span", "img") else "div"
                wrapper = etree.Element(tag, {"class": "slot"})
                wrapper.tail, element.tail = element.tail, None
                element.addprevious(wrapper)
                wrapper.append(element)
        for holder in list(record) if record.tag == "tr" else [record]:
            if holder.tag not in ("table", "tbody", "ul", "ol", "dl", "a", "p", "span"):
                inner = etree.Element("div", {"class": "inner"})
                inner.text, holder.text = holder.text, None
                inner.extend(list(holder))
                holder.append(inner)


def reorder_fields(root, records):
    """A record's parts come in reverse. In a table, the header's cells move with their columns."""
    holders = {}
    for record in records:
        while len(worded := [one for one in record if "".join(one.itertext()).strip()]) == 1:
            record = worded[0]
        tables = record.xpath("self::tr/ancestor::table[1]")
        holders.update(dict.fromkeys(tables[0].xpath("tr|*/tr") if tables else [record]))
    for holder in holders:
        if not any((text or "").strip() for text in (holder.text, *(one.tail for one in holder))):
            holder[:] = reversed(holder)


def all_at_once(root, records):
    for redesign in (reorder_fields, wrap_elements, change_tags, rename_classes):
        redesign(root, records)


REDESIGNS = {
    "classes": rename_classes,
    "tags": change_tags,
    "wrapped": wrap_elements,
    "reordered": reorder_fields,
    "all": all_at_once,
}
