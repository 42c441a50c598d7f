"""Small pages and tree files for the tests of classifiers and filtration."""

import json
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "fixtures" / "formats" / "tree-1.json"

BOOKS = [
    ("Walden", "Henry David Thoreau", "$4.50"),
    ("Middlemarch", "George Eliot", "$12.00"),
    ("The Time Machine", "H. G. Wells", "$3.25"),
    ("Persuasion", "Jane Austen", "$6.80"),
    ("Moby-Dick", "Herman Melville", "$9.99"),
    ("North and South", "Elizabeth Gaskell", "$7.40"),
    ("Dracula", "Bram Stoker", "$5.15"),
    ("The Moonstone", "Wilkie Collins", "$8.00"),
    ("Silas Marner", "George Eliot", "$2.95"),
    ("Kidnapped", "Robert Louis Stevenson", "$11.20"),
    ("Bleak House", "Charles Dickens", "$14.75"),
    ("Jane Eyre", "Charlotte Brontë", "$6.10"),
]
ADVERT = '<li class="advert"><a href="/club">Join our book club and get free delivery!</a></li>'


def books(start, stop):
    return "".join(
        f'<li class="book"><h3><a href="/b/{number}">{title}</a></h3>'
        f'<p class="author">{author}</p><p class="price">{price}</p></li>'
        for number, (title, author, price) in enumerate(BOOKS[start:stop], start)
    )


def a_type(name, kind, xpaths=(), children=(), pages=(0,), **more):
    """A type that has each of the XPaths on each of the pages."""
    instances = [{"page": page, "xpath": xpath} for page in pages for xpath in xpaths]
    return {"id": name, "kind": kind, "instances": instances, "children": list(children), **more}


def each(xpath, numbers):
    return [f"({xpath})[{number}]" for number in numbers]


def save_tree(folder, pages, *types, root=None, name="tree.json"):
    names = [f"{Path(name).stem}-{number}.html" for number in range(len(pages))]
    for page_name, html in zip(names, pages, strict=True):
        (folder / page_name).write_text(html, encoding="utf-8")
    root = root or {"id": "root", "kind": "tuple", "children": list(types)}
    document = {"format": "schemafilter-tree/1", "pages": names, "root": root}
    (folder / name).write_text(json.dumps(document), encoding="utf-8")
    return folder / name
