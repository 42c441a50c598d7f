"""List pages written for this project, from which the next-page model learns other languages.

The labelled pages are mostly English and Chinese, and hardly any has a "load more" button. The
control that leads on has the attribute ``data-right``, which no feature reads.
"""

# ruff: noqa: E501  (A language is a line.)

import random

# Next, previous, last and "load more", and then controls that do not lead on.
LANGUAGES = [
    [part.split(";") for part in line.split("|")]
    for line in """\
Next;Next page;Older posts;Older;Older entries;Next results;Forward;More|Previous;Previous page;Prev;Newer posts;Newer;Back;First|Last;Last page;End|Load more;Show more;More results;View more;See more;Load more products;Show more results;More;Load more posts;Show 10 more;Load next 20;Show older;More items|Add to cart;Read more;Sign in;Search;Accept all;Subscribe;Learn more;Delete;Log out;Show less;More info;Buy now;Next of Kin;Filter;Back to top
Weiter;Nächste Seite;Nächste;Vor;Ältere Beiträge|Zurück;Vorherige Seite;Vorherige;Neuere Beiträge;Erste|Letzte;Ende|Mehr laden;Mehr anzeigen;Weitere Ergebnisse;Weitere Artikel laden;Weitere anzeigen|In den Warenkorb;Weiterlesen;Anmelden;Suchen;Mehr erfahren;Löschen
Suivant;Page suivante;Suivante;Articles plus anciens|Précédent;Page précédente;Retour;Première|Dernière;Fin|Voir plus;Charger plus;Afficher plus;Plus de résultats;Afficher plus de produits|Ajouter au panier;Lire la suite;Connexion;Rechercher;En savoir plus
Siguiente;Página siguiente;Entradas antiguas|Anterior;Página anterior;Primera;Volver|Última;Fin|Cargar más;Ver más;Mostrar más;Más resultados|Añadir al carrito;Leer más;Iniciar sesión;Buscar
Próxima;Próximo;Seguinte;Próxima página|Anterior;Voltar;Primeira|Última|Carregar mais;Ver mais;Mostrar mais|Comprar;Leia mais;Entrar;Pesquisar
Successiva;Avanti;Pagina successiva;Successivo|Precedente;Indietro;Prima|Ultima|Carica altri;Mostra altri;Mostra di più;Carica altro|Aggiungi al carrello;Leggi tutto;Accedi;Cerca
Volgende;Volgende pagina|Vorige;Vorige pagina;Eerste|Laatste|Meer laden;Toon meer;Laad meer|In winkelwagen;Lees meer;Inloggen;Zoeken
Nästa;Nästa sida;Næste;Neste;Neste side|Föregående;Forrige;Tillbaka|Sista;Sidste|Visa fler;Ladda fler;Vis flere;Indlæs flere;Last inn flere|Köp;Läs mer;Logga in;Søg
Seuraava;Seuraava sivu|Edellinen|Viimeinen|Näytä lisää;Lataa lisää|Lisää koriin;Lue lisää;Hae
Następna;Następna strona;Dalej|Poprzednia;Wstecz|Ostatnia|Pokaż więcej;Załaduj więcej;Wczytaj więcej|Do koszyka;Czytaj dalej;Zaloguj;Szukaj
Další;Další stránka;Následující;Ďalšia|Předchozí;Zpět|Poslední|Načíst další;Zobrazit více|Do košíku;Přihlásit;Hledat
Következő;Következő oldal|Előző;Vissza|Utolsó|Továbbiak betöltése;Több mutatása|Kosárba;Belépés;Keresés
Următoarea;Înainte;Pagina următoare|Înapoi;Pagina anterioară|Ultima|Încarcă mai multe;Vezi mai multe|Adaugă în coș;Caută
Sonraki;İleri;Sonraki sayfa|Önceki;Geri|Son|Daha fazla göster;Daha fazla yükle|Sepete ekle;Giriş;Ara
Далее;Следующая;Вперёд;Дальше;Наступна;Далі|Назад;Предыдущая;Попередня;Первая|Последняя;В конец|Показать ещё;Загрузить еще;Показати ще|В корзину;Подробнее;Войти;Найти
Επόμενη;Επόμενο|Προηγούμενη|Τελευταία|Περισσότερα;Φόρτωση περισσότερων|Αγορά;Σύνδεση
次へ;次のページ;次の20件;次|前へ;前のページ;前の20件;最初|最後|もっと見る;さらに表示;さらに読み込む|カートに入れる;ログイン;検索;詳細
下一页;下一頁;下页;后页|上一页;上一頁;上页;首页|末页;尾页;最後一頁|加载更多;載入更多;查看更多;显示更多|加入购物车;登录;搜索
다음;다음 페이지|이전;이전 페이지;처음|마지막|더보기;더 보기|장바구니;로그인;검색
التالي;الصفحة التالية;بعدی|السابق;الصفحة السابقة;قبلی|الأخيرة|تحميل المزيد;عرض المزيد;نمایش بیشتر|أضف إلى السلة;بحث
הבא;לעמוד הבא|הקודם|אחרון|טען עוד;הצג עוד|הוסף לסל;חיפוש
अगला;अगला पृष्ठ|पिछला|अंतिम|और देखें;और लोड करें|खोजें
Berikutnya;Selanjutnya|Sebelumnya;Kembali|Terakhir|Muat lebih banyak;Tampilkan lainnya|Beli;Masuk;Cari
Tiếp;Trang sau;Tiếp theo|Trước;Trang trước|Cuối|Xem thêm;Tải thêm|Mua ngay;Đăng nhập
ถัดไป;หน้าถัดไป|ก่อนหน้า|สุดท้าย|โหลดเพิ่มเติม;ดูเพิ่มเติม|ค้นหา""".splitlines()
]
ADDRESSES = (
    "/list?page={n}", "/list/page/{n}/", "/list/{n}", "/page-{n}.html", "/{n}.html", "/s?q=a&p={n}",
    "/list?start={offset}", "/list?offset={offset}", "/list?after={token}", "/list?cursor={token}",
    "/liste?seite={n}", "/list_{n}.htm", "/l/{token}",
    "/list?page={before}", "/s?q=a&pn={offset}&from=pager&t={token}",
)  # fmt: skip
ARROWS = [("›", "‹"), ("»", "«"), ("→", "←"), (">", "<"), (">>", "<<"), ("❯", "❮"), ("▶", "◀")]


def written_pages(count):
    """Yield the markup and the address of each page."""
    chance = random.Random(0)
    for _ in range(count):
        yield _page(chance, chance.choice(LANGUAGES + LANGUAGES[:1] * 7))


def _page(chance, language):
    forward, back, last, more, others = language
    pick, form = chance.choice, chance.choice(ADDRESSES)
    pages = pick([1, 2, 3, 3, 4, 6])
    here, is_bare = chance.randint(1, pages), chance.random() < 0.6
    shown_pages = pick([pages, pages, here])  # The numbers may be a block that ends here.
    salt, is_scripted = chance.getrandbits(24), chance.random() < 0.15

    def address(n):
        token = f"{salt * (n + 7) ** 3 % 16**6:x}"
        if n == 1 and is_bare:
            return "/" + form[1:].partition("?")[0].partition("{")[0].partition("page")[0]
        return form.format(n=n, before=n - 1, offset=(n - 1) * 20, token=token)

    def link(n, text, name=""):
        marks = f' class="{name}"' + " data-right" * (n == here + 1)
        if is_scripted:
            return f"<button{marks}>{text}</button>"
        return f'<a href="{address(n)}"{marks}>{text}</a>'

    def button(text, marks):
        tag = pick(["button", "button", "button", "div role=button", "a href=#"])
        return f"<{tag} {marks}>{text}</{tag.split()[0]}>"

    right, left = (arrow.replace("<", "&lt;") for arrow in pick(ARROWS))
    words = pick(["{0}", "{0}", "{0} {1}", "{1}"])
    named = chance.random() < 0.3
    items = [link(here - 1, words.format(pick(back), left), "prev" * named)] * (here > 1)
    style = pick(["numbers", "numbers", "both", "both", "words", "words", "more", "more", "more"])
    if style in ("numbers", "both"):
        shown = pick([f"<b>{here}</b>", f"<span>{here}</span>", link(here, here, "on"), None])
        items, last_number = items * (style == "both"), shown_pages if style == "both" else pages
        items += [(n == here and shown) or link(n, n) for n in range(1, last_number + 1)]
    if here < pages and style in ("both", "words"):
        items.append(link(here + 1, words.format(pick(forward), right), "next" * named))
        items += [link(pages, pick(last))] * (pages > here + 1 and chance.random() < 0.3)
    elif style in ("both", "words") and chance.random() < 0.5:  # A last page's dead control.
        dead = pick([(here, ""), (here, ""), (here + 1, "disabled"), (here + 1, "next disabled")])
        items.append(link(dead[0], pick(forward), dead[1]).replace(" data-right", ""))
    if style == "more":
        name = pick(["", "", "btn", "more", "load-more", "btn show-more", "loadMore"])
        pressed = button(pick(more), f'class="{name}" data-right')
        items = [pick([pressed] * 3 + [link(here + 1, pick(more), name)])] * (here < pages)
    tag, item = pick([("nav", "{}"), ("div", "{}"), ("p", "{}"), ("ul", "<li>{}</li>")])
    name = pick(["", "", "pager", "pagination", "nav", "footer"])
    pager = f'<{tag} class="{name}">{" ".join(map(item.format, items))}</{tag}>'
    extra = pick(["", button(pick(others), ""), '<a href="/item/{0}">' + pick(others) + "</a>"])
    count = pick([3, 5, 10])
    rows = "".join(
        f'<li><a href="/item/{n}">{pick(["Lamp", "Oak desk", "Jazz"])} {n}</a>{extra.format(n)}</li>'
        for n in range(here * count, (here + 1) * count)
    )
    menu = f'<a href="/">Home</a> <a href="/a">{pick(others)}</a> {button(pick(others), "")}'
    parts = [f"<header>{menu}</header><ul>{rows}</ul>", pick([pager, pager, " ".join(items)])]
    parts.append(pick(["", f"<footer>{button(pick(others), '')}</footer>", "<script></script>"]))
    years = " ".join(f'<a href="?y={year}">{year}</a>' for year in range(2015 + pages, 2024))
    parts.append(pick(["", "", f"<p>{years}</p>", "<a href=/films?page=2>Films</a>"]))
    if here < pages and chance.random() < 0.15:
        parts.insert(0, f'<link rel="next" href="{address(here + 1)}" data-right>')
        parts = parts[: pick([2, None])]
    return "".join(parts), pick(["https://shop.example" + address(here)] * 2 + [None])
