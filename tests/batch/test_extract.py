import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from fatal import FatalWrapper
from schemafilter import InputError, MisfitError, PageError, Wrapper, extract, learn
from two_sites import books, books_in, books_of, jobs_page, shop_page, write_shop

COMMAND = [sys.executable, "-m", "schemafilter", "extract"]


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_without_a_wrapper_it_learns_and_then_extracts_every_page(tmp_path):
    write_shop(tmp_path / "pages", 40)
    records = extract(tmp_path / "pages", visual="off")
    assert books_in(records) == books_of(range(40))
    assert (records.tally.pages, records.tally.records, records.failures) == (40, 160, [])


def test_standard_input_serves_both_learning_and_extracting(run):
    done = run("extract", "-", "--visual", "off", stdin=shop_page(1))
    assert (done.returncode, books_in(lines(done.stdout))) == (0, books(1))
    assert lines(done.stdout)[0]["_page"] == "-"


def test_each_bad_page_gets_one_line_and_the_rest_are_written(run, tmp_path):
    write_shop(tmp_path / "p", 3)
    (tmp_path / "p/1.html").write_text("")
    done = run("extract", "p", "lost.html", "--visual", "off", "-o", "out.jsonl")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-3:] == [
        "p/1.html: it is empty",
        "lost.html: there is no such file or folder",
        "Wrote 8 records from 2 of 4 pages to out.jsonl",
    ]
    assert done.stderr.count("it is empty") == 1
    assert books_in(lines((tmp_path / "out.jsonl").read_text())) == books_of([0, 2])


@pytest.mark.parametrize(("content", "code"), [("", 2), (jobs_page(1), 1)], ids=["empty", "misfit"])
def test_a_run_with_no_usable_page_leaves_the_old_output(run, tmp_path, shop, content, code):
    (tmp_path / "a.html").write_text(content)
    (tmp_path / "out.json").write_text("old")
    done = run("extract", "a.html", "-w", shop, "-o", "out.json")
    assert (done.returncode, (tmp_path / "out.json").read_text()) == (code, "old")
    assert done.stderr.startswith("a.html: ")


def test_nothing_is_printed_when_no_page_can_be_read(shop, tmp_path, capsys):
    with pytest.raises(InputError, match="no page could be read"):
        extract(tmp_path / "lost.html", wrappers=shop, format="json")
    assert capsys.readouterr().out == ""


def test_the_wrapper_is_not_overwritten_by_its_records(shop, tmp_path):
    with pytest.raises(InputError, match=r"would overwrite .* but a wrapper"):
        extract(write_shop(tmp_path, 1), wrappers=shop, output=shop)


def test_each_page_goes_to_the_wrapper_that_it_fits(shop, jobs, tmp_path):
    pages = {
        "1.html": jobs_page(1),
        "2.html": shop_page(2),
        "3.html": "<h1>About</h1>" + "<p>us" * 9,
    }
    for name, html in pages.items():
        (tmp_path / name).write_text(html)
    records = extract(tmp_path, wrappers=[shop, jobs])
    assert [record["_wrapper"] for record in records] == [str(jobs)] * 4 + [str(shop)] * 4
    assert (records[0]["role"], records[0]["title"]) == ("Cook grade 10", None)
    assert books_in(records[4:]) == books(2)
    assert len({tuple(record) for record in records}) == 1
    assert [(type(one), one.page) for one in records.failures] == [
        (MisfitError, str(tmp_path / "3.html"))
    ]


def test_limits_and_the_base_address_are_options(run, shop, tmp_path):
    write_shop(tmp_path / "p", 2)
    (tmp_path / "p/1.html").write_text(shop_page(1) + " " * 2000)
    done = run(
        "extract", "p", "-w", shop, "--max-page-bytes", "2K", "--base-url", "https://s.example"
    )
    assert "p/1.html: it is larger than 2,048 bytes" in done.stderr
    assert (done.returncode, lines(done.stdout)[0]["url"]) == (1, "https://s.example/b/0/0")


def test_applying_a_wrapper_imports_nothing_heavy(shop, tmp_path):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *COMMAND[1:],
        *write_shop(tmp_path, 1),
        "-w",
        shop,
    ]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "lxml.etree" in imported
    assert imported.isdisjoint({"pluggy", "numpy", "playwright", "rich", "selectolax", "w3lib"})


def test_the_output_is_the_same_whatever_the_number_of_jobs(run, shop, tmp_path):
    write_shop(tmp_path / "p", 150)[90].write_text("")
    one, *others = (run("extract", "p", "-w", shop, *jobs) for jobs in (["-j1"], ["-j3"], []))
    assert books_in(lines(one.stdout)) == books_of(n for n in range(150) if n != 90)
    assert {(done.stdout, done.stderr) for done in others} == {(one.stdout, one.stderr)}


def test_workers_do_not_run_the_callers_script_again(shop, tmp_path):
    write_shop(tmp_path / "p", 20)
    (tmp_path / "script.py").write_text(
        "import threading, schemafilter\n"
        "threading.Thread(target=threading.Event().wait, daemon=True).start()  # So, no fork.\n"
        f"print(len(schemafilter.extract('p', wrappers={str(shop)!r}, jobs=2)))"
    )
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path) == b"80\n"


def test_a_page_that_kills_its_worker_costs_only_itself(shop, tmp_path):
    paths = write_shop(tmp_path, 60)
    records = extract(paths, wrappers=FatalWrapper.load(shop).dying_on(paths[20]), jobs=2)
    assert books_in(records) == books_of(n for n in range(60) if n != 20)
    assert [(type(one), one.page) for one in records.failures] == [(PageError, str(paths[20]))]


def test_workers_that_cannot_start_stop_the_run_and_blame_no_page(shop, tmp_path):
    class Stillborn(FatalWrapper):
        def __reduce__(self):
            return os._exit, (1,)

    with pytest.raises(InputError, match="die as they start"):
        extract(write_shop(tmp_path, 3), wrappers=Stillborn.load(shop), jobs=2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes and process groups")
@pytest.mark.parametrize("jobs_option", ["-j1", "-j2"])
def test_ctrl_c_leaves_the_old_output_and_no_draft(shop, tmp_path, jobs_option):
    write_shop(tmp_path / "p", 200)
    os.mkfifo(tmp_path / "never.html")
    (tmp_path / "out.jsonl").write_text("old")
    command = [*COMMAND, "p", "never.html", "-w", shop, "-o", "out.jsonl", jobs_option]
    # A test run that was started in the background would pass its deafness to Ctrl-C on.
    hearing = {
        "process_group": 0,
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, **hearing) as child:
        try:
            with open(tmp_path / "never.html", "w"):  # This waits until the command gets there.
                os.killpg(child.pid, signal.SIGINT)
                assert b"Traceback" not in child.communicate(timeout=30)[1]
        finally:
            child.kill()
    assert sorted(os.listdir(tmp_path)) == ["never.html", "out.jsonl", "p"]
    assert (tmp_path / "out.jsonl").read_text() == "old"


def test_a_full_disk_leaves_the_old_output(shop, tmp_path):
    resource = pytest.importorskip("resource")
    write_shop(tmp_path / "p", 30)
    (tmp_path / "out.jsonl").write_text("old")
    done = subprocess.run(
        [*COMMAND, "p", "-w", shop, "-o", "out.jsonl"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, (tmp_path / "out.jsonl").read_text()) == (2, "old")
    assert "out.jsonl: cannot write it" in done.stderr


def test_a_progress_bar_shows_only_on_a_terminal(monkeypatch, capsys, caplog):
    from schemafilter.cli import progress

    caplog.set_level("INFO", "schemafilter")
    monkeypatch.setattr(progress, "_SHORT_WORK_SECONDS", 0)
    with progress.progress_bar("pages", lambda: 8) as update:
        assert update is None
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress.progress_bar("pages", lambda: 8) as update:
        update(3)
    assert "3/8" in capsys.readouterr().err


def count_records(folder, wrapper):
    return len(extract(folder, wrappers=wrapper, jobs=2))


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_works_inside_a_daemon_process(shop, tmp_path):
    write_shop(tmp_path, 70)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(count_records, (tmp_path, shop)) == 280


def test_a_subclass_that_overrides_extract_gives_the_records_of_a_batch(tmp_path):
    class FirstOnly(Wrapper):
        def extract(self, page):
            return super().extract(page)[:1]

    write_shop(tmp_path / "pages", 3)
    wrapper = FirstOnly(learn(tmp_path / "pages", visual="off").data)
    records = extract(tmp_path / "pages", wrappers=wrapper, jobs=1)
    assert books_in(records) == [books(page)[0] for page in range(3)]
