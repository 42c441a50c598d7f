import codecs

import pytest

from schemafilter import PageError, parse_page
from schemafilter.pages.decode import to_utf8

FRENCH = "Crème brûlée – 5 € la pièce, “très” bon"
CHINESE = "这是一本关于中国历史和文化的书，价格是二十元。我们的书店每天都开门。"
JAPANESE = "これは日本の歴史と文化についての本です。価格は二千円で、毎日販売しています。"
RUSSIAN = "Это книга о русской истории и культуре, она стоит двести рублей."
KOREAN = "이것은 한국의 역사와 문화에 관한 책입니다. 가격은 이만 원입니다."


def text_of(data, **options):
    return parse_page(data, **options).body.text


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ISO-8859-1", "cp1252", FRENCH),
        ("us-ascii", "cp1252", FRENCH),
        ("gb2312", "gbk", "朱镕基"),
        ("gbk", "gb18030", "刘䶮传 ©2024 𠮷野家"),
        ("Shift-JIS", "cp932", "①日本語"),
        ("x-sjis", "cp932", "日本語"),
        ("iso-2022-jp", "iso2022_jp", "日本語"),
        ("koi8-r", "koi8_r", "Привет"),
        ("ks_c_5601-1987", "cp949", "한국어"),
    ],
)
@pytest.mark.parametrize(
    "declaration",
    [
        "<meta charset={}>",
        '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset={}">',
        '<?xml version="1.0" encoding="{}"?>',
    ],
)
def test_a_declared_encoding_means_what_it_means_to_a_browser(declaration, label, codec, text):
    assert text_of(f"{declaration.format(label)}<p>{text}".encode(codec)) == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_beats_every_declaration(codec):
    data = f"\ufeff<meta charset=koi8-r><p>{FRENCH}".encode(codec)
    assert text_of(data, charset="shift_jis") == FRENCH


def test_the_http_charset_beats_the_meta_tag():
    assert text_of("<meta charset=latin1><p>Привет".encode("cp1251"), charset="cp1251") == "Привет"


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("utf-8", CHINESE),
        ("cp1252", FRENCH),
        ("cp1252", "Café"),
        ("cp1250", "Łódź, ulica Łąkowa 5, Białołęka"),
        ("cp1252", "Größe für Müller"),
        ("cp1252", "São João, ação, niño"),
        ("cp1250", "Zażółć gęślą jaźń, książka kosztuje pięć złotych i jest świetna"),
        ("cp1251", RUSSIAN),
        ("gb2312", CHINESE),
        ("shift_jis", JAPANESE),
        ("euc_jp", JAPANESE),
        ("euc_kr", KOREAN),
    ],
)
def test_an_undeclared_encoding_is_detected(codec, text):
    assert text_of(f"<html><p>{text}</p>".encode(codec)) == text


def test_the_country_of_the_address_settles_a_guess():
    page = "<p>Tea £5.00, cake £ 7.20".encode("cp1252")
    assert to_utf8(page, url="https://tea.example.uk/").decode() == "<p>Tea £5.00, cake £ 7.20"


@pytest.mark.parametrize("label", ["utf-7", "base64", "idna", "nonsense"])
def test_a_declaration_that_cannot_be_true_is_ignored(label):
    assert text_of(f"<meta charset={label}><p>{FRENCH}".encode("cp1252")) == FRENCH


def test_a_page_saved_again_as_utf8_is_not_read_by_its_old_declaration():
    assert text_of(f"<meta charset=iso-8859-1><p>{FRENCH}".encode()) == FRENCH


def test_a_declaration_in_a_comment_does_not_count():
    html = "<!-- <meta charset=koi8-r> --><meta charset=cp1251><p>Привет"
    assert text_of(html.encode("cp1251")) == "Привет"


def test_one_broken_byte_spoils_only_itself():
    data = codecs.BOM_UTF8 + "<p>é".encode() + b"\xff" + "è".encode()
    assert text_of(data) == text_of(b"<meta charset=utf-8>" + data[3:]) == "é\ufffdè"


@pytest.mark.parametrize("head", ["", "<meta charset=iso-8859-1>"])
def test_a_teaser_cut_inside_a_letter_does_not_garble_the_page(head):
    data = f"{head}<p>{FRENCH} café".encode()[:-1] + b"..."
    assert text_of(data) == f"{FRENCH} caf\ufffd..."


def test_a_string_is_never_decoded_again():
    assert text_of(f'<?xml version="1.0" encoding="koi8-r"?><p>{FRENCH}') == FRENCH


def test_euc_jp_has_the_signs_that_browsers_give_it():
    assert text_of(b"<meta charset=euc-jp><p>\xad\xea\xad\xa1") == "㈱①"


def test_utf16_without_its_mark_is_refused_and_not_garbled():
    with pytest.raises(PageError, match="binary"):
        text_of(f"<html><p>{FRENCH}".encode("utf-16-le"))


@pytest.mark.parametrize(
    ("page", "said"),
    [
        ("<meta charset=utf-8><p>Zürich".encode("cp1252"), "some are not utf-8"),
        ("<p>Tea £5".encode("cp1252"), "it declares no encoding"),
        ("<meta charset=shift_jis><p>東京".encode("shift_jis"), None),
        ("<p>東京".encode("utf-16"), None),
    ],
)
def test_a_guess_or_a_lost_letter_raises_a_doubt(page, said, caplog):
    to_utf8(page)
    assert [said in message for message in caplog.messages] == [True] * bool(said)
