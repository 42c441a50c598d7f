"""Two tiny sites with any number of pages, and the values that are on them."""

_WORDS = ["Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove"]


def books(number):
    return [
        (f"{_WORDS[(number + row) % 7]} tales {number}-{row}", f"${number + row + 3}.50")
        for row in range(4)
    ]


def shop_page(number):
    items = "".join(
        f'<li class="book"><h2 class="title"><a href="/b/{number}/{row}">{title}</a></h2>'
        f'<span class="price">{price}</span></li>'
        for row, (title, price) in enumerate(books(number))
    )
    return f'<!DOCTYPE html><title>Shop</title><div id="shop"><ul class="books">{items}</ul></div>'


def jobs_page(number):
    rows = "".join(
        f"<tr><td>Cook grade {number}{row}</td><td>{_WORDS[(number + row) % 7]}ton</td></tr>"
        for row in range(4)
    )
    header = "<tr><th>Role</th><th>Town</th></tr>"
    return f'<!DOCTYPE html><title>Jobs</title><table id="jobs">{header}{rows}</table>'


def write_shop(folder, count):
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{number}.html" for number in range(count)]
    for number, path in enumerate(paths):
        path.write_text(shop_page(number))
    return paths


def books_in(records):
    return [(record["title"], record["price"]) for record in records]


def books_of(numbers):
    return [book for number in numbers for book in books(number)]
