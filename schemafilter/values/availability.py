"""Whether a thing is in stock, under schema.org's names."""

from __future__ import annotations

import re
from functools import cache

from schemafilter.values.words import Lexicon, lexicon_of, masked

LONGEST_STOCK_NOTE = 120
"""Characters. Longer text is prose, which may speak of stock in passing."""

_OUT_OF_STOCK = """out of stock, sold out, no stock, not available, unavailable,
no longer available, oos, ausverkauft, vergriffen, rupture de stock, en rupture, épuisé,
indisponible, plus disponible, agotado, sin stock, sin existencias, esaurito, esgotado,
indisponível, fora de estoque, uitverkocht, niet beschikbaar, niedostępny, brak w magazynie,
wyprzedane, vyprodáno, nedostupné, vypredané, slutsåld, slut i lager, utsolgt, udsolgt,
loppuunmyyty, ei saatavilla, läbi müüdud, pole saadaval, nav pieejams, išparduota,
stoc epuizat, indisponibil, elfogyott, nincs készleten, tükendi, stokta yok, stok habis,
hết hàng, εξαντλήθηκε, распродано, нет на складе, изчерпан, няма наличност, 缺货, 缺貨, 无货,
售罄, 售完, 已下架, 補貨中, 在庫切れ, 在庫なし, 売り切れ, 品切れ, 품절, สินค้าหมด, غير متوفر,
نفدت الكمية, ناموجود, אזל מהמלאי, notify me when available, agotada, épuisée, esaurita,
在庫無し, 在庫がありません, 재고 없음, 没有货, 暂无现货, 无现货"""
_DISCONTINUED = """discontinued, снят с производства, 販売終了"""
_PRE_ORDER = """pre order, pre sale, vorbestellen, vorbestellbar, précommande, preventa,
preordina, предзаказ, 预售, 預購, 予約受付中, preorder, presale, pré commande"""
_BACK_ORDER = """back order, backordered, backorder, nachbestellt, disponible sur commande"""
_MADE_TO_ORDER = """made to order, 受注生産"""
_IN_STOCK = """in stock, available now, now available, available online, limited availability,
online only, in store only, left in stock, ready to ship, auf lager, lieferbar,
sofort verfügbar, vorrätig, en stock, disponible, disponibile, disponibilità immediata,
disponível, em estoque, em stock, op voorraad, dostępny, w magazynie, skladem, skladom,
na sklade, i lager, på lager, varastossa, laos, noliktavā, în stoc, raktáron, készleten,
stokta, còn hàng, διαθέσιμο, в наличии, в наявності, в наличност, 有货, 有貨, 现货, 現貨,
在庫あり, 재고 있음, متوفر, במלאי, verfügbar, leverbaar, disponibles, dostępne, tersedia,
有庫存, 有库存, 在庫有り, มีสินค้า, موجود, low stock"""
_BUY = """add to cart, add to basket, add to bag, add to trolley, add to shopping bag,
add to shopping cart, add cart, buy now, buy it now, buy button, btn buy, order now,
in den warenkorb, in den einkaufswagen, jetzt kaufen, ajouter au panier, acheter,
añadir al carrito, añadir a la cesta, agregar al carrito, agregar al carro, comprar,
aggiungi al carrello, acquista, adicionar ao carrinho, in winkelwagen, in winkelmand,
do koszyka, kup teraz, do košíku, do košíka, koupit, kúpiť, lägg i varukorg, lägg i varukorgen,
köp, legg i handlekurv, kjøp, læg i kurv, lisää ostoskoriin, lisa ostukorvi, lisa korvi,
pievienot grozam, į krepšelį, adaugă în coș, kosárba, sepete ekle, beli sekarang, thêm vào giỏ,
mua ngay, στο καλάθι, в корзину, купить, купити, до кошика, в кошик, купи, в количката,
加入购物车, 加入購物車, 放入購物車, 立即购买, 立即購買, 我要購買, 直接購買, カートに入れる,
カートに追加, 장바구니 담기, 구매하기, 바로구매, หยิบใส่ตะกร้า, أضف إلى السلة, اشتر الآن,
افزودن به سبد, הוסף לסל, הוספה לסל"""
_DENIALS = """not, no, none, never, isn't, aren't, nicht, kein, keine, nein, non, pas, plus,
sin, não, sem, niet, geen, nee, nie, brak, není, ne, ej, inte, nej, ikke, ei, nu, nem, değil,
tidak, không, μη, δεν, не, нет, немає, ні, няма, غير, لا, לא, ไม่, 没, 沒, 无, 無"""
_LATER = """soon, when, once, notify, expected, will be, due, bald, demnächst, in kürze,
sobald, wenn, voraussichtlich, bientôt, prochainement, dès que, lorsque, quand, pronto,
próximamente, cuando, quando, em breve, presto, binnenkort, zodra, wanneer, wkrótce, gdy, brzy,
snart, när, скоро, когда"""

_STATUSES = {
    "O": ("OutOfStock", f"outofstock, soldout, {_OUT_OF_STOCK}"),
    "D": ("Discontinued", _DISCONTINUED),
    "P": ("PreOrder", _PRE_ORDER),
    "B": ("BackOrder", _BACK_ORDER),
    "M": ("MadeToOrder", f"madetoorder, {_MADE_TO_ORDER}"),
    "I": ("InStock", f"instock, instoreonly, onlineonly, limitedavailability, {_IN_STOCK}"),
    "C": ("InStock", _BUY),
}
"""For each class of the mask: schema.org's name, and the phrases that mean it."""
_WHOLE_NOTES = {"available": "InStock", "reserved": "Reserved", "sold": "OutOfStock"}
"""These say it only where they are all that is said: "all rights reserved" does not."""
_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?schema(?:\.org/|:)")
_STATUS = re.compile(r"([ODPBMIC])\1*")
_DENIED_BEFORE = re.compile(r"(?:N++|(?<![\d.,])0)(?: [^\W\d]+){0,3} ?$")
_DENIED_AFTER = re.compile(r" ?[:?(] ?(?:N++(?! \w)|0(?![.,]?\d)|false)| N+$")
_NOT_YET = re.compile(r"L[^.,;!|]*I|I(?: \w+)? L+(?! \w)")


@cache
def _stock_words() -> Lexicon:
    """Beside the statuses, N is a denial and L a word for later."""
    classes = {letter: phrases for letter, (_, phrases) in _STATUSES.items()}
    classes |= {"N": _DENIALS, "L": _LATER}
    return lexicon_of({letter: re.split(r",\s", words) for letter, words in classes.items()})


def stock_notes(text: str) -> list[tuple[int, int, str]]:
    """Return where a text speaks of stock, and what it says there.

    >>> stock_notes("Not currently in stock"), stock_notes("https://schema.org/SoldOut")
    ([(0, 22, 'OutOfStock')], [(19, 26, 'OutOfStock')])
    """
    if len(text) > LONGEST_STOCK_NOTE:
        return []
    if whole := _WHOLE_NOTES.get(_ADDRESS.sub("", text.lower()).strip(" .!")):
        return [(0, len(text), whole)]
    mask = masked(text.replace("-", " ").replace("_", " "), _stock_words())
    notes = []
    for found in _STATUS.finditer(mask):
        start, end = found.span()
        before, after = _DENIED_BEFORE.search(mask, 0, start), _DENIED_AFTER.match(mask, end)
        if found[1] == "I" and (before or after or _NOT_YET.search(mask)):
            start, end = before.start() if before else start, after.end() if after else end
            notes.append((start, end, "OutOfStock"))
        elif not (after or mask[:start].rstrip().endswith("N")):
            notes.append((start, end, _STATUSES[found[1]][0]))
    return notes
