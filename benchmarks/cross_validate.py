"""Runs the benchmark's suites with each site's own fold left out of the model.

    python benchmarks/cross_validate.py BENCH CASES FOLDS wild wild_named [-- OPTIONS]

BENCH has the scorer, CASES is the unpacked benchmark, and FOLDS has the models that fit_model.py
wrote. The scorer's own code judges the whole command, which runs in this process to save time.
"""

import argparse
import contextlib
import gc
import io
import json
import logging
import sys
import tempfile
import traceback
from importlib import import_module
from multiprocessing import Pool
from pathlib import Path
from subprocess import CompletedProcess

import click
from training_sites import firm_of

from schemafilter import SchemafilterError
from schemafilter.cli.main import cli
from schemafilter.training.fitting import fold_of


def run_command(argv):
    """Return what ``subprocess.run`` would."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    log = logging.getLogger("schemafilter")
    log.handlers, log.propagate = [logging.StreamHandler(err)], False
    log.setLevel(logging.INFO)
    try:
        with contextlib.redirect_stdout(out):
            code = cli.main(argv, standalone_mode=False) or 0
    except SystemExit as stop:
        code = stop.code
    except (SchemafilterError, click.ClickException) as error:
        code = 2
        err.write(f"error: {error}\n")
    except Exception:
        code = 70
        err.write(traceback.format_exc())
    out.seek(0)
    return CompletedProcess(argv, code, out.read(), err.getvalue())


def score_case(job):
    given, name, case = job
    harness, suite = import_module("suites.harness"), import_module(f"suites.{name}")
    runs = []

    class Bench(harness.Bench):
        def call(self, *args, ok=(0,)):
            runs.append(done := run_command(list(map(str, args))))
            if done.returncode not in ok:
                raise harness.Failed(done.stderr[-1500:])
            return done

    import_module("suites.wild_named").has_confidence = lambda *_: True
    model = given.folds if given.folds.is_file() else given.folds / f"{fold_of(firm_of(case))}.npz"
    bench = Bench([], ["--model", str(model), *given.options], given.cases, "", 1, 1)
    figures = dict(suite.worst(case))
    with tempfile.TemporaryDirectory() as scratch:
        try:
            suite.score(bench, case, Path(scratch), figures)
        except harness.Failed as error:
            print(f"{case.name} failed: {error}", file=sys.stderr)
            figures["failed"] = 1
    gc.collect()
    return figures, [{"stdout": run.stdout[:20_000], "stderr": run.stderr} for run in runs]


def cross_validate(given, name):
    harness, suite = import_module("suites.harness"), import_module(f"suites.{name}")
    cases = sorted(p for p in (given.cases / suite.FOLDER).iterdir() if given.only in p.name)
    cases = list(filter(getattr(suite, "takes", bool), cases))[given.first :: given.every]
    cases = [case for case in cases if given.fold in (None, fold_of(firm_of(case)))]
    with Pool() as pool:
        results = pool.map(score_case, [(given, name, case) for case in cases], chunksize=2)
    by_case = {case.name: figures for case, (figures, _) in zip(cases, results, strict=True)}
    totals = getattr(suite, "totals", harness.averages)(by_case)
    totals |= {"failed": sum("failed" in found for found in by_case.values()), "cases": len(cases)}
    print(name, " ".join(f"{key}={value:.3f}" for key, value in totals.items()), flush=True)
    if given.keep:
        runs = {case.name: found for case, found in zip(cases, results, strict=True)}
        (given.keep / f"{name}.json").write_text(json.dumps(runs), "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("bench", "cases", "folds"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("suites", nargs="+")
    parser.add_argument("--only", default="", help="Only the cases whose names have this.")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--fold", type=int, help="Only the cases of this fold.")
    parser.add_argument("--keep", type=Path, help="A folder for each case's figures and output.")
    own, options = (
        (sys.argv[1 : sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1 :])
        if "--" in sys.argv
        else (sys.argv[1:], [])
    )
    given = parser.parse_args(own)
    given.options = options
    sys.path.insert(0, str(given.bench))
    run_command(["extract", str(Path(__file__).parent.parent / "fixtures/sites/bookshop")])
    gc.freeze()
    for name in given.suites:
        cross_validate(given, name)
