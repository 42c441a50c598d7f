"""An example plugin. Every command imports this module, so it imports nothing slow."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from schemafilter import Extractor, Feature, InputError, Pass, hookimpl
from schemafilter_microdata import extractor, feature, sponsored


@hookimpl
def register_extractors() -> list[Extractor]:
    return [Extractor("microdata", extractor.induce)]


@hookimpl
def register_features() -> list[Feature]:
    return [Feature("gtin_check_digit", feature.check_digit_holds, spread=0.05)]


@hookimpl
def register_passes(options: Mapping[str, Any]) -> list[Pass]:
    marker = options.get("marker", "Sponsored")
    if not isinstance(marker, str):
        raise InputError(f"the microdata plugin's marker must be a string, not {marker!r}")
    return [Pass("sponsored", partial(sponsored.split_off, marker))]
