"""Crawls of lists that scripts fill. The pages name no host but their own server."""

import json

import pytest

from lamp_site import cells, detail_body, document, item, items, lamp, list_page, serve_shop, table
from schemafilter.browser.fetcher import Browsing, Manners, fetching
from schemafilter.pages.load import load_page

pytestmark = pytest.mark.browser

ADD = """const list = document.querySelector("ul"); let page = 1, isBusy = false;
async function add() {
    if (isBusy) return; isBusy = true;
    const answer = await fetch("/rows/" + ++page);
    if (!answer.ok) return document.querySelector("button")?.remove();
    list.insertAdjacentHTML("beforeend", await answer.text()); isBusy = false;
}"""
TALL = "<style>li { height: 200px }</style>"


def serve_rows(server, portions):
    for page in range(2, portions + 1):  # Each repeats a row, as when one was added at the top.
        server.serve(f"/rows/{page}", items(range(page * 5 - 6, page * 5)))


def test_load_more_is_pressed_with_the_users_cookie_and_no_other_button(server, crawl, tmp_path):
    serve_rows(server, 3)
    buttons = '<button onclick="add()">Cargar más</button>'
    buttons += "<footer><button onclick=\"fetch('/wrong')\">Cerrar sesión</button></footer>"
    url = server.serve("/", list_page(items(range(5)), f"{buttons}<script>{ADD}</script>"))
    (tmp_path / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tlogin\tsecret\n")
    assert cells(crawl(url, cookies=tmp_path / "cookies.txt")) == table(server, range(15))
    assert server.headers["/rows/3"]["Cookie"] == "login=secret"
    assert "/wrong" not in server.paths


def test_an_endless_list_is_scrolled_up_to_the_limit(server, crawl, doubts):
    serve_rows(server, 99)
    watch = "onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 9 && add()"
    url = server.serve("/", list_page(items(range(5)), f"{TALL}<script>{ADD}{watch}</script>"))
    assert cells(crawl(url, max_pages=4)) == table(server, range(20))
    assert "--max-pages 40" in [doubt.remedy for doubt in doubts]


def test_a_virtual_list_keeps_the_rows_that_it_removes(server, crawl):
    script = f"""const rows = {json.dumps([item(number) for number in range(40)])};
    const pane = document.querySelector("#pane"), list = pane.firstChild;
    function draw() {{
        const first = Math.floor(pane.scrollTop / 100);
        list.style.paddingTop = first * 100 + "px";
        list.innerHTML = rows.slice(first, first + 7).join("");
    }}
    pane.onscroll = draw; draw()"""
    style = "#pane { height: 500px; overflow: auto } li { height: 100px; overflow: hidden }"
    style += "ul { height: 4000px; box-sizing: border-box; margin: 0 }"
    pane = '<div id="pane"><ul class="products"></ul></div>'
    url = server.serve("/", document(f"<style>{style}</style>{pane}<script>{script}</script>"))
    assert cells(crawl(url)) == table(server, range(40))


def test_a_button_that_swaps_the_list_gives_every_page(server, crawl):
    pages = [f'<ul class="products">{items(range(n, min(n + 4, 9)))}</ul>' for n in (0, 4, 8)]
    script = f"""const pages = {json.dumps(pages)}; let page = 0;
    function show() {{
        app.innerHTML = pages[page] + `<nav>Page ${{page + 1}} of 3
            <button ${{page == 2 ? "disabled" : ""}} onclick="page++; show()">Next</button></nav>`;
    }} show()"""
    url = server.serve("/", document(f'<div id="app"></div><script>{script}</script>'))
    assert cells(crawl(url)) == table(server, range(9))


def test_a_button_that_opens_the_next_page_is_followed_as_a_link(server, crawl):
    def pager(page, pages):
        go = f"function go() {{ location = '/list?page={page + 1}' }}"
        return f'<button onclick="go()">Next page</button><script>{go}</script>' * (page < pages)

    assert cells(crawl(serve_shop(server, 2, pager))) == table(server, range(8))


def test_records_that_are_only_fetched_as_json_are_read(server, crawl, tmp_path):
    rows = [{"title": lamp(n)["title"], "price": lamp(n)["price"]} for n in range(6)]
    data = json.dumps({"note": "</script><p>", "lamps": rows})
    server.serve("/api/lamps", data, type="application/json")
    server.serve("/api/me", '{"token": "secret"}', type="application/json")
    script = "for (const path of ['me', 'lamps']) fetch('/api/' + path).then(got => got.json())"
    url = server.serve("/", document(f"<canvas></canvas><script>{script}</script>"))
    assert cells(crawl(url, save=tmp_path)) == rows
    assert "secret" not in (tmp_path / "list/1.html").read_text("utf-8")


def test_only_the_pages_that_scripts_fill_go_to_the_browser(server, crawl):
    url = serve_shop(server, 2, size=3)
    for number in range(6):
        fill = f"document.querySelector('main').innerHTML = {json.dumps(detail_body(number))}"
        server.serve(f"/lamp/{number}", document(f"<script>{fill}</script>"))
    assert cells(crawl(url, details=True)) == table(server, range(6), tuple(lamp(0)))
    assert server.paths.count("/list?page=1") == 1


LATE_LISTS = {
    "rows that are used again, after a pause": """
        <div id=pane style="height: 400px; overflow: auto; position: relative">
        <div id=list style="height: 2000px"></div></div><script>
        const slots = [...Array(6)].map(() => list.appendChild(document.createElement("div")));
        function draw() {
            const first = Math.floor(pane.scrollTop / 100);
            for (let n = first; n < Math.min(20, first + 6); n++) {
                slots[n % 6].style = `position: absolute; height: 100px; top: ${n * 100}px`;
                slots[n % 6].innerHTML = rows[n];
            }
        }
        let timer; pane.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 100) };
        draw()</script>""",
    "an observer, beside a clock": f"""
        <p id=clock></p><ul id=list></ul><p id=end>.</p>{TALL}<script>
        setInterval(() => clock.textContent = Date.now(), 300);
        const add = () => list.insertAdjacentHTML("beforeend", rows.splice(0, 7).join("")); add();
        new IntersectionObserver(([seen]) => seen.isIntersecting && setTimeout(add, 500))
            .observe(end)</script>""",
    "a div for a button": """
        <ul id=list></ul><div id=more style="cursor: pointer">Show 7 more lamps</div><script>
        let shown = 0; const add = () => list.innerHTML = rows.slice(0, shown += 7).join("");
        add(); more.addEventListener("click", add)</script>""",
}


def test_lists_that_draw_late_give_each_row_once_and_in_order(server):
    rows = f"<script>const rows = {json.dumps([item(n) for n in range(20)])}</script>"
    with fetching(Manners(delay=0)) as fetch:
        pages = {
            name: fetch(server.serve(f"/{number}", document(rows + body)), Browsing(loads=9))
            for number, (name, body) in enumerate(LATE_LISTS.items())
        }
        links = {name: load_page(pages[name].result()).root.xpath("//h2/a/@href") for name in pages}
    assert links == {name: [f"/lamp/{n}" for n in range(20)] for name in pages}
