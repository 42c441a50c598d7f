"""The hooks. Each only collects; the order in which plugins are called never matters.

Each fires once, when the plugins are loaded. ``options`` is the plugin's own table in the settings;
an implementation that has no options leaves the argument out.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import pluggy

from schemafilter.pages.sources import PageReader
from schemafilter.plugin.parts import (
    Check,
    Extractor,
    Feature,
    FieldModel,
    Lift,
    Matcher,
    OutputFormat,
    Pass,
)
from schemafilter.values.kinds import ValueKind
from schemafilter.values.vocabulary import Vocabulary

hookspec = pluggy.HookspecMarker("schemafilter")
hookimpl = pluggy.HookimplMarker("schemafilter")
"""The decorator that marks a plugin's function as a hook."""

PARTS: dict[str, type] = {
    "extractors": Extractor,
    "features": Feature,
    "passes": Pass,
    "matchers": Matcher,
    "field_models": FieldModel,
    "formats": OutputFormat,
    "kinds": ValueKind,
    "vocabularies": Vocabulary,
    "readers": PageReader,
    "checks": Check,
    "lifts": Lift,
}
"""What each ``register_<kind>`` hook returns. The kinds are also the registry's attributes."""

NOUNS = {kind: kind.replace("_", " ")[:-1] for kind in PARTS} | {
    "passes": "pass",
    "vocabularies": "vocabulary",
}
"""What messages call one part of each kind."""


@hookspec
def register_extractors(options: Mapping[str, Any]) -> Iterable[Extractor]:
    """Offer ways to induce a schema tree; ``--extractor`` chooses one."""
    raise NotImplementedError


@hookspec
def register_features(options: Mapping[str, Any]) -> Iterable[Feature]:
    """Offer measures of values and subtrees; every classifier uses them all."""
    raise NotImplementedError


@hookspec
def register_passes(options: Mapping[str, Any]) -> Iterable[Pass]:
    """Offer steps that change schema trees; they run in their declared order."""
    raise NotImplementedError


@hookspec
def register_matchers(options: Mapping[str, Any]) -> Iterable[Matcher]:
    """Offer ways to group the sources' fields into columns; ``--matcher`` chooses one."""
    raise NotImplementedError


@hookspec
def register_field_models(options: Mapping[str, Any]) -> Iterable[FieldModel]:
    """Offer models of a field's text for sync; ``--field-model`` chooses one."""
    raise NotImplementedError


@hookspec
def register_formats(options: Mapping[str, Any]) -> Iterable[OutputFormat]:
    """Offer ways to write records; ``--format`` or the extension of ``-o`` chooses one."""
    raise NotImplementedError


@hookspec
def register_kinds(options: Mapping[str, Any]) -> Iterable[ValueKind]:
    """Offer kinds of value. Naming, ``--typed``, rules, sync and ``check`` all use them."""
    raise NotImplementedError


@hookspec
def register_vocabularies(options: Mapping[str, Any]) -> Iterable[Vocabulary]:
    """Offer what fields are called and look like, so that ``--fields`` finds them."""
    raise NotImplementedError


@hookspec
def register_readers(options: Mapping[str, Any]) -> Iterable[PageReader]:
    """Offer kinds of file that hold pages; a file's extension chooses one."""
    raise NotImplementedError


@hookspec
def register_checks(options: Mapping[str, Any]) -> Iterable[Check]:
    """Offer rules that records must meet; ``check`` runs them all."""
    raise NotImplementedError


@hookspec
def register_lifts(options: Mapping[str, Any]) -> Iterable[Lift]:
    """Offer ways to rewrite a page before it is read; they run in their declared order."""
    raise NotImplementedError
