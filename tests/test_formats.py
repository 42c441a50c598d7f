"""The samples of the model and crawl formats open. The other formats have tests of their own."""

from pathlib import Path

import schemafilter

FIXTURES = Path(__file__).parent.parent / "fixtures"


def test_a_saved_model_opens():
    model, pages = FIXTURES / "formats/model-1.npz", FIXTURES / "sites/bookshop"
    first = schemafilter.extract(pages, fields="title,price", model=model, visual="off")[0]
    assert (first["title"], first["price"]) == ("Walden", "$4.50")


def test_a_saved_crawl_opens():
    saved = FIXTURES / "formats/crawl-1"
    records = schemafilter.crawl(saved, wrappers=saved / "list.json")
    assert (len(records), records[0]["title"]) == (9, "Arc floor lamp")
