"""The hooks. Each only collects; the order in which plugins are called never matters."""

from __future__ import annotations

from collections.abc import Iterable

import pluggy

from schemafilter.plugin.parts import Extractor, Feature, FieldModel, Matcher, OutputFormat, Pass

hookspec = pluggy.HookspecMarker("schemafilter")
hookimpl = pluggy.HookimplMarker("schemafilter")


@hookspec
def register_extractors() -> Iterable[Extractor]:
    """Offer ways to induce a schema tree; ``--extractor`` chooses one."""
    raise NotImplementedError


@hookspec
def register_features() -> Iterable[Feature]:
    """Offer measures of values and subtrees; every classifier uses them all."""
    raise NotImplementedError


@hookspec
def register_passes() -> Iterable[Pass]:
    """Offer steps that change schema trees; they run in their declared order."""
    raise NotImplementedError


@hookspec
def register_matchers() -> Iterable[Matcher]:
    """Offer ways to group the sources' fields into columns; ``--matcher`` chooses one."""
    raise NotImplementedError


@hookspec
def register_field_models() -> Iterable[FieldModel]:
    """Offer models of a field's text for sync; ``--field-model`` chooses one."""
    raise NotImplementedError


@hookspec
def register_formats() -> Iterable[OutputFormat]:
    """Offer ways to write records; ``--format`` or the extension of ``-o`` chooses one."""
    raise NotImplementedError
