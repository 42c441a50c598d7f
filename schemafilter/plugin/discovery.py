"""Finds and imports plugins: the installed ones, and those that the user names."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module, metadata, util
from pathlib import Path
from types import ModuleType

from schemafilter.errors import PluginError, unknown_name
from schemafilter.plugin.blame import describe
from schemafilter.plugin.streams import prints_diverted

ENTRY_POINT_GROUP = "schemafilter"


@dataclass(frozen=True)
class Plugin:
    """A plugin that was found. It is imported only when ``load`` is called."""

    name: str
    target: str
    """The module or file that holds its hooks."""
    load: Callable[[], object] = field(repr=False, compare=False)
    entry_point: metadata.EntryPoint | None = field(default=None, repr=False, compare=False)

    @property
    def distribution(self) -> str | None:
        """The name and version of the package that installed it."""
        package = self.entry_point.dist if self.entry_point else None
        return f"{package.name} {package.version}" if package else None

    @property
    def origin(self) -> str:
        return f"{self.target} ({self.distribution})" if self.entry_point else self.target


def installed_plugins() -> list[Plugin]:
    points = metadata.entry_points(group=ENTRY_POINT_GROUP)
    return [Plugin(point.name, point.value, point.load, point) for point in points]


def find_plugins(
    extra: Iterable[object], disabled: Iterable[str]
) -> tuple[list[Plugin], list[Plugin]]:
    """Return the plugins to load and the disabled ones, each by name."""
    installed = installed_plugins()
    # Naming a plugin that is installed, or naming one twice, loads it once.
    named = dict.fromkeys(map(_named, extra))
    found = installed + [new for new in named if not any(_is_same(old, new) for old in installed)]
    found.sort(key=lambda plugin: (plugin.name, plugin.target))

    off = set(disabled)
    names = dict.fromkeys(plugin.name for plugin in found)
    for name in sorted(off - names.keys()):
        raise unknown_name("plugin", name, names)
    enabled: dict[str, Plugin] = {}
    for plugin in found:
        if plugin.name in enabled:
            both = f"{enabled[plugin.name].origin} and {plugin.origin}"
            raise PluginError(f"two plugins are called {plugin.name!r}: {both}. Rename one")
        if plugin.name not in off:
            enabled[plugin.name] = plugin
    return list(enabled.values()), [plugin for plugin in found if plugin.name in off]


def name_plugin(given: object, plugins: Iterable[Plugin]) -> str:
    """Return the name under which a file, module or object was loaded."""
    named = _named(given)
    return next((plugin.name for plugin in plugins if _is_same(plugin, named)), named.name)


def _is_same(plugin: Plugin, named: Plugin) -> bool:
    return named.target in (plugin.target, plugin.name)


def import_plugin(plugin: Plugin) -> object:
    try:
        with prints_diverted():
            return plugin.load()
    except (Exception, SystemExit) as error:
        hint = (
            f". To go on without it: --disable-plugin {plugin.name}" if plugin.entry_point else ""
        )
        problem = f"cannot be imported from {plugin.origin}: {describe(error)}"
        raise PluginError(f"plugin {plugin.name!r} {problem}{hint}") from error


def _named(given: object) -> Plugin:
    """Tell a file, a module's name and a ready object apart."""
    if not isinstance(given, str | os.PathLike):
        name = getattr(given, "__name__", type(given).__name__)
        target = name if isinstance(given, ModuleType) else object.__repr__(given)
        return Plugin(name, target, partial(_itself, given))
    text = os.fspath(given)
    path = Path(text).expanduser()
    for file in (path, Path(f"{path}.py"), path / "__init__.py"):
        if file.is_file():
            file = file.resolve()
            name = file.parent.name if file.name == "__init__.py" else file.stem
            return Plugin(name, str(file), partial(_import_file, name, file))
    if text.endswith(".py") or not all(part.isidentifier() for part in text.split(".")):
        raise PluginError(f"plugin {text!r}: there is no such Python file or package")
    return Plugin(text, text, partial(import_module, text))


def _itself(plugin: object) -> object:
    return plugin


def _import_file(name: str, file: Path) -> ModuleType:
    # The prefix keeps a plugin called json.py from replacing the real module.
    module_name = f"_schemafilter_plugin_{name.replace('.', '_')}"
    if file.name == "__init__.py" and name.isidentifier():
        # A package may import its own modules by their full names, so it keeps a name that is free.
        taken = util.find_spec(name)
        if taken is None or taken.origin is None:
            module_name = name
        elif Path(taken.origin).resolve() == file:
            return import_module(name)
    spec = util.spec_from_file_location(module_name, file)
    if spec is None or spec.loader is None:
        raise ImportError("the name of a Python file must end in .py")
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[spec.name]
        raise
    return module
