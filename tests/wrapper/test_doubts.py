"""What a later page has, or lacks, that the learned ones did not is said as a doubt."""

import pytest

import schemafilter
from schemafilter.doubts import doubts_raised
from schemafilter.learning.compile.selectors import with_selectors
from sites import BOOKS, FIRST, SECOND, THIRD, card, learn, listing, shell


@pytest.fixture(params=["selectors", "aligner"])
def doubts(request):
    def on(later, *pages):
        pages = pages or (listing(FIRST), listing(SECOND))
        wrapper = with_selectors(learn(*pages), list(map(schemafilter.parse_page, pages)))
        if request.param == "aligner":
            wrapper.data.compiled = None
        with doubts_raised() as raised:
            assert wrapper.extract(html=later)
        return [doubt.message.removeprefix("about <html>: ") for doubt in raised]

    return on


def table(books, headers=("Title", "Author", "Price (USD)"), more=""):
    top = "".join(f"<th>{header}</th>" for header in headers)
    rows = "".join(f"<tr><td>{'</td><td>'.join(book)}</td>{more}</tr>" for book in books)
    return shell(f"<table><tr>{top}</tr>{rows}</table>")


def test_a_usual_page_raises_none(doubts):
    assert doubts(listing(THIRD)) == doubts(table(THIRD), table(FIRST), table(SECOND)) == []


def test_a_new_column_is_named(doubts):
    later = table(THIRD, ("Title", "Author", "Price (USD)", "Status"), "<td>Sold</td>")
    assert doubts(later, table(FIRST), table(SECOND)) == [
        'the wrapper has no field for the column "Status"'
    ]


def test_a_header_with_another_unit_is_named(doubts):
    later = table(THIRD, ("Title", "Author", "Price (CAD)"))
    assert doubts(later, table(FIRST), table(SECOND)) == [
        'the column "Price (USD)" is now headed "Price (CAD)"'
    ]


def test_a_new_label_is_named(doubts):
    later = listing(THIRD).replace("</li>", "<aside>Binding: cloth</aside></li>", 1)
    assert doubts(later) == ['the wrapper has no field for "Binding"']


def test_a_new_value_in_every_record_is_named_and_a_new_button_is_not(doubts):
    def recalled(*book):
        return card(*book).replace("</li>", f'<i class="warn">Recalled {book[0]}</i></li>')

    assert doubts(listing(THIRD, recalled)) == [
        'no field takes the i.warn that its records have: "Recalled Frankenstein"'
    ]
    assert doubts(listing(THIRD).replace("</li>", "<button>Buy</button></li>")) == []


def test_a_field_that_has_gone_empty_is_named(doubts):
    later = listing([(title, "", price) for title, author, price in THIRD])
    assert doubts(later) == ["author is empty in 4 of 4 records, though it seldom was"]


def test_records_inside_a_record_are_counted(doubts):
    replies = f'<ul class="replies">{card(*BOOKS[0])}{card(*BOOKS[1])}</ul></li>'
    [said] = doubts(listing(THIRD).replace("</li>", replies, 1))
    assert said.startswith("the wrapper leaves out 2 of 6 items that look like records")


@pytest.mark.parametrize(
    ("around", "said"),
    [
        (
            "<p>Showing <b>4</b> of 30 results</p>{}",
            "it holds 4 of the 30 records that it announces",
        ),
        ("{}<p>1–4 von 1.200</p>", "it holds 4 of the 1200 records that it announces"),
        ("{}<div><button> Load more </button></div>", 'a button that says "Load more"'),
        ('{}<a href="#"><span>Mehr laden</span></a>', 'a button that says "Mehr laden"'),
    ],
)
def test_a_page_that_has_more_to_load_says_so(doubts, around, said):
    [doubt] = doubts(listing(THIRD, around=around.format('<ul class="books">{}</ul>')))
    assert said in doubt


@pytest.mark.parametrize(
    "around",
    [
        "<p>Showing 4 of 4 results</p>{}",
        "<p>Page 4 of 30</p>{}",
        '<p>1-4 of 30</p>{}<a rel="next" href="?page=2">On</a>',
        '{}<button style="display: none">Load more</button>',
    ],
)
def test_a_whole_list_and_one_with_a_pager_raise_none(doubts, around):
    assert doubts(listing(THIRD, around=around.format('<ul class="books">{}</ul>'))) == []


def test_a_doubt_survives_quiet_and_fails_strict(run, tmp_path):
    learn(table(FIRST), table(SECOND)).save(tmp_path / "shop.json")
    (tmp_path / "3.html").write_text(table(THIRD, ("Title", "Author", "Price (CAD)")))
    done = run("-q", "extract", "3.html", "-w", "shop.json", "--strict")
    assert (done.returncode, done.stdout.count("\n")) == (1, 4)
    assert done.stderr.startswith('Not sure about 3.html: the column "Price (USD)" is now headed')
