"""Loads plugins and holds what they offer. There is no global registry."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature
from typing import Any

import pluggy

from schemafilter.errors import InputError, PluginError, unknown_name
from schemafilter.pages.sources import PageReader
from schemafilter.plugin import hooks
from schemafilter.plugin.blame import Blame, collect
from schemafilter.plugin.discovery import Plugin, find_plugins, import_plugin
from schemafilter.plugin.guards import declaration_faults, guarded
from schemafilter.plugin.hooks import NOUNS, PARTS
from schemafilter.plugin.order import in_order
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
from schemafilter.values.vocabulary import Term, Vocabulary, terms_by_name

log = logging.getLogger("schemafilter")


@dataclass
class Registry:
    """The parts of the loaded plugins, by name. Calling one checks what it returns."""

    extractors: dict[str, Extractor] = field(default_factory=dict)
    features: dict[str, Feature] = field(default_factory=dict)
    passes: dict[str, Pass] = field(default_factory=dict)
    """In the order in which they run."""
    matchers: dict[str, Matcher] = field(default_factory=dict)
    field_models: dict[str, FieldModel] = field(default_factory=dict)
    formats: dict[str, OutputFormat] = field(default_factory=dict)
    plugins: list[Plugin] = field(default_factory=list)
    disabled: list[Plugin] = field(default_factory=list)
    owners: dict[str, dict[str, str]] = field(default_factory=lambda: {kind: {} for kind in PARTS})
    """Which plugin gave a part: ``owners["features"]["length"]``."""
    kinds: dict[str, ValueKind] = field(default_factory=dict)
    """Highest priority first."""
    readers: dict[str, PageReader] = field(default_factory=dict)
    checks: dict[str, Check] = field(default_factory=dict)
    vocabularies: dict[str, Vocabulary] = field(default_factory=dict)
    lifts: dict[str, Lift] = field(default_factory=dict)
    """In the order in which they run."""

    def extractor(self, name: str | None = None) -> Extractor:
        """Return the extractor of this name, or without a name the default one."""
        if name:
            if name not in self.extractors:
                raise self.unknown("extractors", name)
            return self.extractors[name]
        defaults = [part for part in self.extractors.values() if part.is_default]
        if len(defaults) != 1:
            names = ", ".join(part.name for part in defaults)
            problem = f"several extractors are the default ({names})"
            problem = problem if defaults else "no loaded plugin offers a default extractor"
            raise self._with_disabled(InputError(f"{problem}. Choose one with --extractor"))
        return defaults[0]

    @cached_property
    def terms(self) -> Mapping[str, Term]:
        """The vocabularies' terms, by each of their names in plain words without spaces."""
        return terms_by_name(self.vocabularies.values())

    def features_of(self, subject: str) -> list[Feature]:
        """Return the features whose ``of`` is this."""
        return [feature for feature in self.features.values() if feature.of == subject]

    def unknown(self, kind: str, name: str) -> InputError:
        """Build the error for a part that no loaded plugin offers."""
        return self._with_disabled(unknown_name(NOUNS[kind], name, getattr(self, kind)))

    def _with_disabled(self, error: InputError) -> InputError:
        off = ", ".join(plugin.name for plugin in self.disabled)
        return InputError(f"{error}. Disabled plugins: {off}") if off else error

    def blame(self, kind: str, name: str) -> Blame:
        """Say whose part this is, for an error about what it did."""
        owner = self.owners[kind].get(name, "unknown")
        return Blame(owner, f"register_{kind}", f"{NOUNS[kind]} {name!r}")


def load_plugins(
    extra: Iterable[object] = (),
    *,
    disabled: Iterable[str] = (),
    options: Mapping[str, Mapping[str, Any]] | None = None,
) -> Registry:
    """Load the installed plugins and the ``extra`` ones: files, module names or objects.

    A ``disabled`` plugin is not imported. ``options`` holds each plugin's options under its name.
    """
    extra = [extra] if isinstance(extra, str | os.PathLike) else extra
    enabled, off = find_plugins(extra, [disabled] if isinstance(disabled, str) else disabled)
    registry = Registry(plugins=enabled, disabled=off)
    manager = pluggy.PluginManager("schemafilter")
    manager.add_hookspecs(hooks)
    for plugin in enabled:
        _register(manager, plugin)

    options = options or {}
    unread = {name for name in options if options[name]} - {plugin.name for plugin in off}
    for kind in PARTS:
        for hook in getattr(manager.hook, f"register_{kind}").get_hookimpls():
            # Hooks are called one by one, so that each gets its own options and its own blame.
            arguments = [dict(options.get(hook.plugin_name, {})) for _ in hook.argnames]
            blame = Blame(hook.plugin_name, f"register_{kind}")
            for part in collect(blame, hook.function, PARTS[kind], *arguments):
                _add(registry, kind, part, hook.plugin_name)
            if arguments:
                unread.discard(hook.plugin_name)
        setattr(registry, kind, dict(sorted(getattr(registry, kind).items())))
    for name in sorted(unread):
        why = "it takes none" if manager.has_plugin(name) else "no such plugin is loaded"
        log.warning("the options for plugin %r are ignored: %s", name, why)

    _settle_kinds(registry)
    for kind in ("passes", "lifts"):
        parts, owners = getattr(registry, kind), registry.owners[kind]
        setattr(registry, kind, in_order(kind, parts, owners, some_disabled=bool(off)))
    return registry


def _settle_kinds(registry: Registry) -> None:
    """Put the kinds in order, and let the classifiers see them as features."""
    registry.kinds = dict(sorted(registry.kinds.items(), key=lambda item: -item[1].priority))
    for name, kind in registry.kinds.items():
        if kind.weight and f"is_{name}" not in registry.features:
            feature = Feature(f"is_{name}", kind.matches, weight=kind.weight)
            _add(registry, "features", feature, registry.owners["kinds"][name])


def _register(manager: pluggy.PluginManager, plugin: Plugin) -> None:
    loaded = import_plugin(plugin)
    if manager.is_registered(loaded):
        return
    known = [f"register_{kind}" for kind in PARTS]
    marked = [name for name in dir(loaded) if manager.parse_hookimpl_opts(loaded, name)]
    for name in known:
        if name not in marked and hasattr(loaded, name):
            raise Blame(plugin.name, name).error("it lacks the decorator @schemafilter.hookimpl")
    if not marked and plugin.entry_point is None:
        problem = "has no function with the decorator @schemafilter.hookimpl"
        raise PluginError(f"plugin {plugin.name!r} ({plugin.origin}) {problem}")
    try:
        manager.register(loaded, plugin.name)
    except pluggy.PluginValidationError as error:
        raise PluginError(_mismatch(plugin, loaded, marked, error)) from error
    try:
        manager.check_pending()
    except pluggy.PluginValidationError as error:
        name = next((name for name in marked if name not in known), marked[0])
        raise Blame(plugin.name, name).error(str(unknown_name("hook", name, known))) from error


def _mismatch(plugin: Plugin, loaded: object, marked: list[str], error: Exception) -> str:
    """Say what pluggy objects to, without its own terms where the cause is a wrong argument."""
    for name in marked:
        for argument in signature(getattr(loaded, name)).parameters.values():
            if argument.name != "options" and argument.default is argument.empty:
                problem = f"it has the argument {argument.name!r}. A hook takes only 'options'"
                return str(Blame(plugin.name, name).error(problem))
    return " ".join(str(error).split())


def _add(registry: Registry, kind: str, part: Any, plugin: str) -> None:
    blame = Blame(plugin, f"register_{kind}", f"{NOUNS[kind]} {part.name!r}")
    for fault in declaration_faults(part):
        raise blame.error(fault)
    owners = registry.owners[kind]
    if part.name in owners:
        raise blame.error(
            f"is already offered by plugin {owners[part.name]!r}. Rename it, or disable one plugin"
        )
    owners[part.name] = plugin
    getattr(registry, kind)[part.name] = guarded(part, blame)
