import pytest

from schemafilter import PageError, parse_page

NEEDS_REPAIR = "</i>"
"""A stray end tag. It changes nothing in a browser, but sends the page through the repair."""


def outline(node):
    return " ".join(
        child.text if child.is_text else f"{child.tag}({outline(child)})" for child in node.children
    )


CASES = {
    "<ul><li><div>a</li><li><div>b</li></ul><p>foot": "ul(li(div(a)) li(div(b))) p(foot)",
    "<ul><li><span>a<li><span>b</ul>": "ul(li(span(a)) li(span(b)))",
    "<ol><li>a<ol><li>b</ol><li>c</ol>": "ol(li(a ol(li(b))) li(c))",
    "<dl><dt>a<dd>b<dd>c<dt>d</dl>": "dl(dt(a) dd(b) dd(c) dt(d))",
    "<table><tr><td><div>a<td>b<tr><td>c</table>": "table(tr(td(div(a)) td(b)) tr(td(c)))",
    "<table><tbody><tr><td>a</table>": "table(tbody(tr(td(a))))",
    "<table><form><tr><td>a</td></tr></form></table>": "table(form() tr(td(a)))",
    "<table><div>x</div><tr><td>a</table>": "div(x) table(tr(td(a)))",
    "<tr><td>a</td></tr><tr><td>b</td></tr>": "table(tr(td(a)) tr(td(b)))",
    "<p>a<section>b</section>": "p(a) section(b)",
    "<p><span>a<p>b": "p(span(a)) p(b)",
    "<a href=1><table><tr><td>a</table></a>": "a(table(tr(td(a))))",
    "<a href=1><span>a<a href=2>b": "a(span(a)) a(b)",
    "<h2>a<p>b</p>c</h2>": "h2(a p(b) c)",
    "<b><p>a</p></b>": "b(p(a))",
    "<p>a</br>b": "p(a br() b)",
    "<p>a<wbr>b<i>c</i>d</p>e": "p(a wbr() b i(c) d) e",
    "<picture><source><source><img src=a></picture><embed>b": "picture(img()) b",
    "<body>a</body>b<p>c</p></html><p>d": "ab p(c) p(d)",
    "<html><body><p>a</p></body></html><html><body><p>b</p></body></html>": "p(a) p(b)",
    "<head><title>t</title><main>a</main></head><body>b": "main(a) b",
    "<head><noscript><img src=pixel></noscript></head><body>a": "a",
    "<noscript><div>a</noscript>b": "b",
    "<p>a<!-- note -->b<?php echo ?>c": "p(abc)",
    '<div class="x"/>a<script src="x"/><p>b': "div() a p(b)",
    '<div class="x"/>a</div>b': "div(a) b",
    "<a href=/b/>a</a>": "a(a)",
    '<?xml version="1.0"?><p><![CDATA[a < b]]></p>': "p(a < b)",
    "text first <b>a</b>": "text first b(a)",
    "<title>only a head</title>": "",
    "<!-- only a comment -->": "",
    "<frameset><frame src=a></frameset>": "",
    "<p>a<script>x = '<p>'</script>b<style>p {}</style>c<svg><path/></svg>d": "p(a b c d)",
    "<select><option>a</select><script><!-- <script></script> --></script>b": "b",
    "<!-- <script> -->a<script>x</script>b": "a b",
    '<p title="<script>">a</p><script>x</script>b': "p(a) b",
    "<textarea><style></textarea>a<style></style>": "a",
    "<script>x</SCRIPT>a<script>y</script>": "a",
}


@pytest.mark.parametrize("ending", ["", NEEDS_REPAIR])
@pytest.mark.parametrize(("html", "expected"), CASES.items())
def test_elements_nest_as_in_a_browser_whichever_way_the_page_is_parsed(html, expected, ending):
    assert outline(parse_page(html + ending).body) == expected


def test_one_unclosed_tag_in_each_of_many_items_is_not_taken_for_depth():
    page = parse_page("<ul>" + "<li><div>a</li>" * 12_000 + "</ul>")
    assert len(page.body.children[0].children) == 12_000


def test_the_body_keeps_its_attributes_when_content_opens_it_early():
    page = parse_page("<head><script>'<body id=no>'</script><div>a</div></head><body class=shop>b")
    assert dict(page.body.element.attrib) == {"class": "shop"}


@pytest.mark.parametrize("ending", ["", NEEDS_REPAIR])
def test_a_script_comes_through_unchanged(ending):
    data = '{"a": "<p><tbody><noscript><b/>"}'
    html = f'<script type="application/ld+json">{data}</script><p>a{ending}'
    assert parse_page(html).root.findtext(".//script") == data


def test_no_entity_is_resolved(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    page = parse_page(f'<?xml version="1.0"?>{doctype}<p>&e;</p>')
    assert page.body.children[-1].text == "&e;"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "it is empty"),
        (b"\xef\xbb\xbf \r\n", "it is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR<a", "it is a binary file, not an HTML page"),
        (b"%PDF-1.7 <a>", "it is a binary file, not an HTML page"),
        (b"Not found", "it has no HTML tags, so it is not a page"),
    ],
)
def test_what_is_no_page_is_refused_by_name(data, reason):
    with pytest.raises(PageError) as caught:
        parse_page(data, name="x.html")
    assert str(caught.value) == f"x.html: {reason}"


SAVED = "<!-- saved from url=(0020)https://s.example/a/ -->"
CANONICAL = '<link rel="canonical" href="https://c.example/a/">'
OPEN_GRAPH = '<meta property="og:url" content="https://o.example/">'


@pytest.mark.parametrize(
    ("head", "given", "expected"),
    [
        ("", None, None),
        (OPEN_GRAPH, None, "https://o.example/"),
        (OPEN_GRAPH + CANONICAL, None, "https://c.example/a/"),
        (SAVED + CANONICAL, None, "https://s.example/a/"),
        (SAVED + CANONICAL, "https://g.example/", "https://g.example/"),
        (CANONICAL + '<base href="/b/">', None, "https://c.example/b/"),
        ('<base href="https://b.example/">', "https://g.example/", "https://b.example/"),
        ('<base href="//b.example/">', None, "https://b.example/"),
        ('<base href="/b/"><link rel="canonical" href="/a">', None, None),
        (CANONICAL + '<base href="http://[broken">', None, "https://c.example/a/"),
    ],
)
def test_the_address_that_links_resolve_against(head, given, expected):
    assert parse_page(f"{head}<p>a", url=given).url == expected
