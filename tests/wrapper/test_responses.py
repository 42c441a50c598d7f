import httpx

from generated_shop import books, items, page


def test_httpxs_guess_at_an_encoding_does_not_override_the_pages_own(shop_wrapper):
    html = "<meta charset=windows-1251>" + page(items(books(12))).replace("</h3>", " Да</h3>")
    response = httpx.Response(
        200,
        headers={"Content-Type": "text/html"},
        content=html.encode("cp1251", "xmlcharrefreplace"),
        request=httpx.Request("GET", "https://s.example/"),
    )
    assert "\ufffd" in response.text  # Reading it is what makes httpx settle on UTF-8.
    assert shop_wrapper.extract(response)[0]["title"].endswith(" Да")
