import itertools

import schemafilter
from schemafilter.schema.positions import PositionCache

PAGE = """<div id=a><ul><li class=x>1<b>p</b><li>2<ul><li>2a<li class=x>2b<b>q</b>r</ul>
<li class=x>3</ul></div><div title="]/"><ul><li>4<li><a href=/5>5</a></ul></div>"""
HEADS = ["//li", "//ul/li", "/html/body/div[1]/ul/li", "//div[@title=']/']//li", "//li[@class='x']"]
HEADS += ["(//li)", "(//ul[1]/li)", "//ul/*", "//li[last()]", "//b|//li", "//li/following::li"]
TAILS = ["", "/b", "//b", "/text()[1]", "/a/@href", "/..", "[b]", "/ul/li[2]/text()", "/b[text()]"]


def test_a_position_finds_what_lxml_finds():
    root = schemafilter.parse_page(PAGE).root
    cache, found = PositionCache(root), 0
    for head, nth, tail in itertools.product(HEADS, range(5), TAILS):
        xpath = f"{head}[{nth}]{tail}"
        assert cache.select(xpath) == root.getroottree().xpath(xpath), xpath
        found += bool(cache.select(xpath))
    assert found > 100
