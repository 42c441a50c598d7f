import json
import zipfile

import pytest
from distributed import LocalCluster

from fatal import FatalWrapper
from schemafilter import InputError, extract
from two_sites import books_in, books_of, shop_page, write_shop


@pytest.fixture(scope="module")
def scheduler():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


def write_archives(folder, count):
    paths = [folder / f"{part}.zip" for part in range(count)]
    for part, path in enumerate(paths):
        with zipfile.ZipFile(path, "w") as archive:
            for number in range(part * 10, part * 10 + 10):
                archive.writestr(f"{number}.html", shop_page(number))
    return paths


def written(folder):
    parts = sorted(folder.glob("*.jsonl"))
    return books_in(json.loads(line) for part in parts for line in part.read_text().splitlines())


def test_a_worker_killed_in_the_middle_of_a_part_loses_and_doubles_nothing(
    scheduler, shop, tmp_path
):
    archives, out, flag = write_archives(tmp_path, 6), tmp_path / "out", tmp_path / "killed"
    wrapper = FatalWrapper.load(shop).dying_on(f"{archives[2]}/25.html", only_once=flag)
    result = extract(archives, wrappers=wrapper, output=out, scheduler=scheduler)
    assert flag.exists()
    assert written(out) == books_of(range(60))
    assert (result.tally.pages, result.tally.records, result.failures) == (60, 240, [])
    assert list(out.glob(".*.tmp")) == []


def test_a_rerun_writes_only_the_missing_parts_and_reports_the_same(scheduler, shop, run, tmp_path):
    write_archives(tmp_path, 2)
    write_shop(tmp_path / "loose", 3)[1].write_text("")
    command = ("extract", "*.zip", "loose", "-w", shop, "-o", "out", "--scheduler", scheduler)
    first = run(*command)
    expected = written(tmp_path / "out")
    assert sorted(expected) == sorted(books_of([*range(20), 0, 2]))
    *kept, lost = sorted((tmp_path / "out").glob("*.jsonl"))
    stamps = [part.stat().st_mtime_ns for part in kept]
    lost.unlink()
    second = run(*command)
    assert written(tmp_path / "out") == expected
    assert [part.stat().st_mtime_ns for part in kept] == stamps
    assert (
        first.stderr == "loose/1.html: it is empty\nWrote 88 records from 22 of 23 pages to out\n"
    )
    assert second.stderr == "2 of 3 parts are finished already.\n" + first.stderr
    assert (first.returncode, second.returncode) == (1, 1)


def test_parts_of_another_run_are_neither_mixed_in_nor_removed(scheduler, shop, jobs, tmp_path):
    options = {"output": tmp_path / "out", "scheduler": scheduler}
    archives = write_archives(tmp_path, 1)
    extract(archives, wrappers=shop, **options)
    with pytest.raises(InputError, match="1 of its parts came from other files, wrappers"):
        extract(archives, wrappers=jobs, **options)
    assert written(tmp_path / "out") == books_of(range(10))


def test_a_malformed_address_is_a_clear_error(shop, tmp_path):
    with pytest.raises(InputError, match="foo://x: no Dask scheduler answers there"):
        extract(write_shop(tmp_path, 1), wrappers=shop, output=tmp_path / "o", scheduler="foo://x")
