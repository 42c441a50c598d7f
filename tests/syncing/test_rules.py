from pathlib import Path

import pytest

from schemafilter import InputError
from schemafilter.syncing.rules import read_rules

SAMPLE = Path(__file__).parents[2] / "fixtures/formats/rules-1.toml"


@pytest.fixture
def rules(tmp_path):
    def rules(text, encoding="utf-8"):
        (tmp_path / "r.toml").write_bytes(text.encode(encoding))
        return read_rules(tmp_path / "r.toml")

    return rules


def test_the_saved_format_opens():
    price, published, isbn = read_rules(SAMPLE)
    assert price.name == "price"
    assert price.label_in("Our price: $1,204.50") == "Our price:"
    assert price.label_in("Price:4 USD") == "Price:"
    assert price.label_in("$4.50") == ""
    assert price.label_in("$4.50 each") is None
    assert published.label_in("Sept 1999") == ""
    assert isbn.label_in("ISBN 9780000000002") == "ISBN"
    assert isbn.label_in("978000000000") is None


@pytest.mark.parametrize(
    ("pattern", "meets", "fails"),
    [
        ("<word>+", "Ada O'Neil", "Ada 7"),
        ("<word> <word>", "Ada Lind", "Ada"),
        (r"\(<int>\)", "(1,200)", "1,200"),
        ("<int> (cm|mm)?", "12", "12 km"),
        ("a.b", "A.B", "axb"),
    ],
)
def test_patterns(rules, pattern, meets, fails):
    (rule,) = rules(f"[fields.x]\nvalue = '{pattern}'")
    assert (rule.label_in(meets), rule.label_in(fails)) == ("", None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_opens(rules, encoding):
    (rule,) = rules('[fields.x]\r\nvalue = "€<int>"\r\n', encoding)
    assert rule.label_in("€5") == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fields.p]\nvalue = '$<flaot>'", "rule 'p', value '$<flaot>', character 2: there is no"),
        ("[fields.p]\nvalue = 'a'\nlabel = 'x (y'", "rule 'p', label 'x (y', character 3: this ("),
        ("[fields.p]\nvalue = 'a)'", "character 2: this ) closes nothing"),
        ("[fields.p]\nvalue = '+1'", "character 1: nothing to repeat"),
        ("[fields.p]\nvalue = '(<text>,)+'", "character 10: this part is of any length already"),
        ("[fields.p]\nvalue = 'a{3,2}'", "character 2: {3,2} runs backwards"),
        ("[fields.p]\nvalue = 5", "rule 'p', value: 5 is not a pattern"),
        ("[fields.p]\nvalu = 'a'", "rule 'p': there is no key 'valu'. Did you mean 'value'?"),
        ("[fields.p]\nlabel = 'a'", "rule 'p': it has no value"),
        ("[p]\nvalue = 'a'", "'p' is outside [fields]"),
        ("[fields.p]\nvalue = a", "not valid TOML: Invalid value (at line 2, column 9)"),
        ("format = 'schemafilter-rules/2'", "reads the format schemafilter-rules/1"),
        ("", "there are no rules"),
    ],
)
def test_an_error_names_the_rule_and_the_place(rules, text, message):
    with pytest.raises(InputError, match=r"r\.toml: ") as caught:
        rules(text)
    assert message in str(caught.value)
