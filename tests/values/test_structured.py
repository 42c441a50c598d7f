import json

import schemafilter

PAGE = """<script type="application/ld+json">{}</script><main><h1>{name}</h1>
<p>The {name} is made by hand in our own workshop, from wood of our own forest.</p></main>"""


def test_a_price_in_json_has_a_decimal_point():
    pages = []
    for name, price in (("Alder oil", 1.759), ("Birch oil", 1.769), ("Cedar oil", 1.779)):
        offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR"}
        data = json.dumps({"@type": "Product", "name": name, "offers": offer})
        pages.append(PAGE.format(data, name=name))
    wrapper = schemafilter.learn(html=pages, fields=["name", "price"], visual="off")
    [record] = wrapper.extract(html=pages[0], typed=True)
    assert record["price"]["amount"] == 1.759
