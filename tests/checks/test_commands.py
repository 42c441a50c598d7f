import json
from xml.etree import ElementTree

import pytest

import schemafilter
from generated_shop import books
from schemafilter import Finding, InputError, Verdict
from schemafilter.checks.output import as_github, as_junit
from schemafilter.tables.write import write_records

NO_PRICES = [{**one, "price": None} for one in books(30, seed=1)]
GONE = (
    f'price: is empty in all 30 records (expected a value in 100%, like "{books(1)[0]["price"]}")'
)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, registry):
    monkeypatch.chdir(tmp_path)
    write_records(books(30, seed=1), "later.csv")
    write_records(NO_PRICES, "broken.jsonl")
    schemafilter.baseline(books(40), "b.json", registry=registry)


def test_a_baseline_has_the_same_bytes_whatever_the_hash_seed(run, tmp_path):
    write_records(books(40), "good.jsonl")
    done = run("baseline", "good.jsonl", "-o", "again.json", env={"PYTHONHASHSEED": "7"})
    assert (done.returncode, done.stdout) == (0, "")
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_sound_records_from_a_pipe_exit_0(run, tmp_path):
    done = run("check", "-", "--baseline", "b.json", stdin=(tmp_path / "later.csv").read_text())
    assert (done.returncode, done.stdout) == (0, "Passed: 30 records, 6 fields.\n")


def test_a_fault_exits_1_and_names_its_file_and_junit_has_a_case_per_field(run):
    done = run("check", "later.csv", "broken.jsonl", "--baseline", "b.json", "--junit", "j.xml")
    assert done.returncode == 1
    assert (
        done.stdout == f"FAIL  broken.jsonl: {GONE}\nFailed with 1 fault: 60 records, 6 fields.\n"
    )
    suite = ElementTree.parse("j.xml").getroot()[0]
    assert (suite.get("tests"), suite.get("failures")) == ("7", "1")
    assert suite.find("testcase[@name='price']/failure").get("message") == GONE


def test_json_has_the_findings_and_each_field(run):
    verdict = json.loads(
        run("check", "broken.jsonl", "--baseline", "b.json", "--format=json").stdout
    )
    assert verdict["passed"] is False
    assert [(one["kind"], one["message"]) for one in verdict["findings"]] == [("gone", GONE)]
    assert [one["seen_filled"] for one in verdict["fields"]] == [1, 1, 0, 1, 1, 1]


def test_a_damaged_baseline_exits_2_with_no_verdict(run, tmp_path):
    (tmp_path / "b.json").write_text((tmp_path / "b.json").read_text()[:200])
    done = run("check", "later.csv", "--baseline", "b.json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "b.json: not valid JSON" in done.stderr


def test_an_unreadable_file_is_an_error_even_if_no_records_are_allowed():
    with pytest.raises(InputError, match=r"none\.csv: cannot read it"):
        schemafilter.check(["later.csv", "none.csv"], baseline="b.json", allow_empty=True)


def test_exactly_one_of_baseline_and_wrapper_is_needed():
    with pytest.raises(InputError, match="either --baseline FILE"):
        schemafilter.check("later.csv")


def test_update_folds_a_run_into_the_file():
    schemafilter.baseline("broken.jsonl", "b.json", update=True)
    assert schemafilter.check(["broken.jsonl", "later.csv"], baseline="b.json").passed


@pytest.mark.parametrize(
    ("records", "output", "message"),
    [
        ([], "b.json", "no records to learn from"),
        ([{"a": None}], "b.json", "the records have no values"),
        ("later.csv", "later.csv", "would overwrite this file"),
        ([3], "b.json", "3 is neither a record"),
    ],
)
def test_a_baseline_that_cannot_be_learnt_changes_no_file(tmp_path, records, output, message):
    before = (tmp_path / output).read_bytes()
    with pytest.raises(InputError, match=message):
        schemafilter.baseline(records, output)
    assert (tmp_path / output).read_bytes() == before


def test_scraped_text_stays_text_in_annotations_and_xml():
    text = "50%\n::stop-commands::x\x00</failure>"
    verdict = Verdict(1, (Finding("markup", "a,b", "text", "holds markup", (text,), source="c:d"),))
    assert as_github(verdict).splitlines() == [
        "::error file=c%3Ad,title=a%2Cb markup::a,b: holds markup "
        r'("50%25\n::stop-commands::x\x00</failure>"; expected text)',
        "Failed with 1 fault: 1 record, 0 fields.",
    ]
    failure = ElementTree.fromstring(as_junit(verdict)).find(".//failure")
    assert failure.get("message") == str(verdict.findings[0])


def test_junit_replaces_an_earlier_result_but_no_other_file(tmp_path, registry):
    for _ in range(2):
        schemafilter.check("later.csv", baseline="b.json", junit="j.xml", registry=registry)
    before = (tmp_path / "later.csv").read_bytes()
    with pytest.raises(InputError, match="which is no JUnit file"):
        schemafilter.check("broken.jsonl", baseline="b.json", junit="later.csv", registry=registry)
    assert (tmp_path / "later.csv").read_bytes() == before
