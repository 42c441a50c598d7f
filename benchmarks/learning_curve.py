"""Fits models on fewer sites: python benchmarks/learning_curve.py CASES WORK 100 300

CASES and WORK are those of fit_model.py. Each model is fitted on so many firms outside the first
fold, with a like share of the generated sites, and is saved as WORK/curve-N.npz. Give it to
cross_validate.py in place of the folds, with --fold 0.
"""

import argparse
import random
from pathlib import Path

from fit_model import NAMES, fit_on_all_cores, labelled_sites

from schemafilter.training.fitting import Fit, fold_of


def fewer(sites, count):
    groups = {site.site.group for site in sites if fold_of(site.site.group)}
    real = sorted(groups & {site.site.group for site in sites if not site.site.is_derived})
    generated, chance = sorted(groups.difference(real)), random.Random(0)
    kept = {*chance.sample(real, count)}
    kept.update(chance.sample(generated, len(generated) * count // len(real)))
    print(f"{count} of the {len(real)} firms")
    return [site for site in sites if site.site.group in kept]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("counts", type=int, nargs="+")
    given = parser.parse_args()
    sites = labelled_sites(given.cases, given.work)
    for count in given.counts:
        fit = fit_on_all_cores(Fit(fewer(sites, count), NAMES))
        fit.model().save(given.work / f"curve-{count}.npz")
