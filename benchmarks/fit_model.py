"""Fits the shipped model: python benchmarks/fit_model.py CASES WORK

CASES is the unpacked benchmark. WORK gets the measured sites, which a later run uses again, and
a model for each fold of the cross-validation, which is fitted without that fold's sites.
"""

import argparse
import gc
import logging
import pickle
from multiprocessing import Pool
from pathlib import Path

from training_sites import sites_in

from schemafilter import SchemafilterError, load_plugins
from schemafilter.classify.model import SHIPPED
from schemafilter.learning.columns.names import Names
from schemafilter.training.fitting import FOLDS, SCHEDULES, Fit
from schemafilter.training.labelling import label_site

REGISTRY = load_plugins()
NAMES = Names(REGISTRY.vocabularies.values(), REGISTRY.kinds)


def measure(job):
    """Label one case's sites, and keep them in a file of this script's own."""
    read, case, folder = job
    file = folder / "labelled.pickle"
    if not file.exists():
        labelled = []
        for site in read(case, folder):
            try:
                labelled.append(label_site(site, REGISTRY))
            except SchemafilterError as error:
                print(f"{site.folder}: {error}")
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(labelled))
        gc.collect()
    return file


def labelled_sites(cases, work):
    logging.disable()
    gc.freeze()
    gc.disable()
    with Pool() as pool:
        files = pool.map(measure, sites_in(cases, work / "sites"), chunksize=4)
    return [site for file in files for site in pickle.loads(file.read_bytes())]


def _fit_part(job):
    return FIT.part(*job)


def _batches(number):
    return FIT.column_batches(FIT.sites[number]) if FIT.sites[number].leaves else []


def fit_on_all_cores(fit):
    """Fit the parts in stages. Each stage's workers are forked with all that came before."""
    global FIT
    FIT = fit
    for parts in (list(SCHEDULES)[::-1], ["sets"], ["shape", "columns"]):
        if "columns" in parts:
            with Pool() as pool:
                fit._columns = [
                    b for found in pool.map(_batches, range(len(fit.sites)), 20) for b in found
                ]
        jobs = [
            (p, fold)
            for p in parts
            for fold in (None, *range(FOLDS))
            if (p, fold) not in fit.fitted
        ]
        with Pool() as pool:
            fit.fitted |= zip(jobs, pool.map(_fit_part, jobs, chunksize=1), strict=True)
        print("Fitted", *parts, flush=True)
    return fit


def save_folds(fit, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for fold in range(FOLDS):
        fit.model(without=fold).save(folder / f"{fold}.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("work", type=Path)
    given = parser.parse_args()
    fit = fit_on_all_cores(Fit(labelled_sites(given.cases, given.work), NAMES))
    fit.model().save(SHIPPED)
    save_folds(fit, given.work / "folds")
