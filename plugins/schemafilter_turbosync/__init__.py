"""Turbo sync (Chuang, Chang and Zhai, 2007): sources correct each other's field boundaries."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import Any

from schemafilter import FieldModel, Matcher, Pass, hookimpl


def _late(module: str, name: str, argument: object) -> Any:
    """Import on first use, so that other commands do not pay for NumPy and SciPy."""
    return getattr(import_module(f"{__name__}.{module}"), name)(argument)


@hookimpl
def register_passes() -> list[Pass]:
    run = partial(_late, "syncer", "sync_sources")
    return [Pass("turbo-sync", run, after=("set-filtration", "nonset-filtration"), scope="all")]


@hookimpl
def register_matchers() -> list[Matcher]:
    return [
        Matcher("turbo", partial(_late, "matchers", "turbo_match")),
        Matcher("clusmatch", partial(_late, "matchers", "clus_match")),
        Matcher("progmatch", partial(_late, "matchers", "prog_match")),
    ]


@hookimpl
def register_field_models() -> list[FieldModel]:
    return [FieldModel("hmm", partial(_late, "hmm", "HmmLearner"))]
