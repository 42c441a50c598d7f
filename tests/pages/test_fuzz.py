"""Mutated HTML gives a page or a clear error."""

import random
from contextlib import suppress

import pytest

import schemafilter
from schemafilter import PageError, parse_page
from two_sites import shop_page

SEED_PAGE = shop_page(1).encode() + (
    b"<script>if (a < b) x = '</div>'</script><style>p > a {}</style><!-- note -->"
    b"<table><tr><td>caf\xc3\xa9<td><svg><path d='m'/></svg></table><dl><dt>a<dd>b</dl>"
    b"<select><option>a</select><picture><source><img src=a></picture><p>a<wbr>b"
)
PIECES = [
    *(b"<%s>" % tag for tag in b"script style svg table td li div p a b body html head".split()),
    *(b"</%s>" % tag for tag in b"script style svg table td li div p a ul body html".split()),
    *b"< > \" ' /> <!-- --> &# &#0; &#x1; \x00 \x01 \xff \xc3 <![CDATA[ <?xml <noscript>".split(),
    *b"<template> <frameset> <plaintext> <math> <textarea> <x:y> <a\x01b> <wbr>\x02".split(),
    b"<meta charset=shift_jis>",
    b"<base href=//[>",
    b"<body \x01=\x02 {a}=b>",
]


def mutated(chance):
    data = bytearray(SEED_PAGE)
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(data) + 1)
        if chance.random() < 0.5:
            at = data.find(b"<", at)
        start = chance.randrange(len(data) + 1)
        piece = chance.choice([chance.choice(PIECES), b"", data[start : start + 40]])
        data[at : at + chance.choice([0, 0, 1, 20])] = piece
    return bytes(data)


@pytest.mark.parametrize("seed", range(4))
def test_a_page_has_a_body_or_a_clear_error(seed):
    chance = random.Random(seed)
    for _ in range(250):
        with suppress(PageError):
            assert parse_page(mutated(chance)).body.tag == "body"


def test_a_wrapper_gives_records_or_a_clear_error():
    pages = [parse_page(shop_page(number)) for number in (2, 3)]
    wrapper = schemafilter.learn(pages, visual="off", passes=[])
    chance, read = random.Random(9), 0
    for _ in range(300):
        try:
            records = wrapper.extract(html=mutated(chance))
        except PageError:
            continue
        assert all(list(record) == ["_page", *wrapper.columns] for record in records)
        read += bool(records)
    assert read > 150
