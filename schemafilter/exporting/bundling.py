"""Copies definitions, with all that they use, into a module that stands alone.

An export thus runs the wrapper's own code for lifts, cuts and steps, and holds only what it needs.
"""

from __future__ import annotations

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pprint import pformat

from schemafilter.errors import InputError

WIDTH = 100

_SCOPES = (
    ast.ClassDef, ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp,
    ast.GeneratorExp,
)  # fmt: skip


class Bundle:
    def __init__(self, reserved: Iterable[str]) -> None:
        self._names: dict[tuple[str, str], str] = {}
        self._taken = set(reserved)
        self._imports: dict[str, set[str]] = defaultdict(set)
        """The names that come from each other library. Those under "" are modules."""
        self._sources: list[str] = []

    def add(self, module: str, name: str) -> str:
        """Add a definition after those that it needs, and return what it is called here."""
        if (module, name) not in self._names:
            self._names[module, name] = self._resolved(module, name)
        return self._names[module, name]

    def _resolved(self, module: str, name: str) -> str:
        statement = _read(module)[1].get(name)
        if statement is None:
            return name  # It is built in, or local.
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            for bound in _names_bound(statement):
                self._names[module, bound] = self.free(bound, module)
            self._copy(module, statement)
            return self._names[module, name]
        alias = next(alias for alias in statement.names if _bound(alias) == name)
        origin = getattr(statement, "module", "")
        if _is_copied(origin, module):
            if alias.name not in _read(origin)[1]:
                raise InputError(
                    f"{module} uses {alias.name}, which cannot be copied from {origin}"
                )
            return self.add(origin, alias.name)
        self._imports[origin].add(ast.unparse(alias))
        self._taken.add(name)
        return name

    def free(self, name: str, module: str) -> str:
        """Two modules may use one name. The second to come adds its own name to it."""
        while name in self._taken:
            suffix = f"_{module.rpartition('.')[2]}"
            name += suffix.upper() if name.isupper() else suffix
        self._taken.add(name)
        return name

    def _copy(self, module: str, statement: ast.stmt) -> None:
        lines = [line.encode() for line in _read(module)[0]]
        old = next(_names_bound(statement))
        own = self._names[module, old]
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        if any(node.id == "__file__" for node in names):  # It reads a file beside its module.
            value = getattr(import_module(module), old)
            self._sources.append(f"{own} = {pformat(value, width=WIDTH, compact=True)}")
            return
        if is_struct := isinstance(statement, ast.ClassDef) and bool(statement.keywords):
            names = [node for node in names if node.lineno > statement.lineno]
        local = _local_names(statement)
        renamed = {node: self.add(module, node.id) for node in names if node not in local}
        for node in sorted(renamed, key=lambda node: -node.col_offset):
            line = lines[node.lineno - 1]
            if line[node.col_offset : node.end_col_offset] == node.id.encode():
                new = renamed[node].encode()
                lines[node.lineno - 1] = line[: node.col_offset] + new + line[node.end_col_offset :]
        if is_struct:  # A step is a struct of msgspec, which the export does without.
            lines[statement.lineno - 1] = f"class {own}(SimpleNamespace):".encode()
            self._imports["types"].add("SimpleNamespace")
        elif hasattr(statement, "name"):
            heading = lines[statement.lineno - 1]
            lines[statement.lineno - 1] = heading.replace(f" {old}".encode(), f" {own}".encode(), 1)
        late = {
            node.lineno
            for node in ast.walk(statement)
            if isinstance(node, ast.ImportFrom) and _is_copied(node.module, module)
        }
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        kept = (at for at in range(first, (statement.end_lineno or first) + 1) if at not in late)
        self._sources.append("\n".join(lines[at - 1].decode() for at in kept))

    @property
    def libraries(self) -> list[str]:
        """What must be installed."""
        modules = {*self._imports, *self._imports[""]}
        packages = {module.split()[0].partition(".")[0] for module in modules if module}
        return sorted(packages - sys.stdlib_module_names)

    @property
    def imports(self) -> str:
        lines = [f"import {name}" for name in sorted(self._imports[""])]
        for origin in sorted(filter(None, self._imports)):
            lines.append(f"from {origin} import {', '.join(sorted(self._imports[origin]))}")
        return "\n".join(["from __future__ import annotations", "", *lines])

    @property
    def definitions(self) -> str:
        """Constants stand close together, and functions and classes apart."""
        blocks = ("def ", "class ", "@")
        spaced = (f"\n\n{text}\n\n" if text.startswith(blocks) else text for text in self._sources)
        return "\n".join(spaced).replace("\n" * 5, "\n" * 3).strip()


def _is_copied(origin: str | None, importer: str) -> bool:
    """The framework's code is copied, and so is that of the importer's own package."""
    package = (origin or "").partition(".")[0]
    return package in ("schemafilter", importer.partition(".")[0])


def _local_names(statement: ast.stmt) -> set[ast.Name]:
    """The names that mean something of a function's own, and those that a class's body sets."""
    local = set()
    for scope in ast.walk(statement):
        inside = list(ast.walk(scope)) if isinstance(scope, _SCOPES) else []
        names = [node for node in inside if isinstance(node, ast.Name)]
        stored = {node for node in names if isinstance(node.ctx, ast.Store)}
        own = {node.id for node in stored} | {n.arg for n in inside if isinstance(n, ast.arg)}
        local |= stored if isinstance(scope, ast.ClassDef) else {n for n in names if n.id in own}
    return local


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _names_bound(statement: ast.AST) -> Iterator[str]:
    match statement:
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            yield from map(_bound, aliases)
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            yield name
        case ast.Assign(targets=[ast.Tuple(elts=targets)]):
            yield from (target.id for target in targets if isinstance(target, ast.Name))


@cache
def _read(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """Return a module's lines, and the statement that binds each of its names."""
    spec = sys.modules[module].__spec__ if module in sys.modules else find_spec(module)
    if spec is None or not (spec.origin or "").endswith(".py"):
        raise InputError(f"the source of {module} is not at hand, so it cannot be exported")
    source = Path(spec.origin or "").read_text("utf-8")
    tree = ast.parse(source)
    nested = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    return source.split("\n"), {n: top for top in (*nested, *tree.body) for n in _names_bound(top)}
