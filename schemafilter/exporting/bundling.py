"""Copies definitions, with all that they use, into a module that stands alone.

An export thus runs a wrapper's steps with the wrapper's own code, and holds only what it needs.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from functools import cache
from importlib.resources import files

_PACKAGE = "schemafilter"


class Bundle:
    def __init__(self) -> None:
        self._plain: set[str] = set()
        self._from: dict[str, set[str]] = defaultdict(set)
        self._seen: set[tuple[str, str]] = set()
        self._sources: list[str] = []

    def add(self, module: str, name: str) -> None:
        """Add a definition, after those that it needs."""
        if (module, name) in self._seen:
            return
        self._seen.add((module, name))
        lines, statements = _read(module)
        match statements.get(name):
            case None:
                pass  # A built-in or a local name.
            case ast.Import():
                self._plain.add(name)
            case ast.ImportFrom(module=str(origin)) if origin.startswith(_PACKAGE):
                if name not in _read(origin)[1]:
                    raise ImportError(f"{module} imports {name}, which {origin} does not have")
                self.add(origin, name)
            case ast.ImportFrom(module=str(origin), names=aliases):
                alias = next(one for one in aliases if name == (one.asname or one.name))
                self._from[origin].add(ast.unparse(alias))
            case statement:
                self._copy(module, statement, lines)

    def _copy(self, module: str, statement: ast.stmt, lines: list[str]) -> None:
        first = min(one.lineno for one in (statement, *getattr(statement, "decorator_list", ())))
        lines, parts = lines[first - 1 : statement.end_lineno], [statement]
        if isinstance(statement, ast.ClassDef) and statement.keywords:
            # A step is a msgspec struct, and the export does without msgspec.
            lines[0], parts = f"class {statement.name}(NamedTuple):", statement.body
            self._from["typing"].add("NamedTuple")
        for node in (node for part in parts for node in ast.walk(part)):
            if isinstance(node, ast.Name):
                self.add(module, node.id)
        if (source := "\n".join(lines)) not in self._sources:
            self._sources.append(source)

    @property
    def imports(self) -> str:
        plain = [f"import {name}" for name in sorted(self._plain)]
        named = [
            f"from {name} import {', '.join(sorted(some))}" for name, some in self._from.items()
        ]
        return "\n".join(["from __future__ import annotations", "", *plain, *sorted(named)])

    @property
    def definitions(self) -> str:
        blocks = [one for one in self._sources if one.startswith(("def ", "class ", "@"))]
        constants = [one for one in self._sources if one not in blocks]
        return "\n\n\n".join(filter(None, ["\n".join(constants), *blocks]))


def _file_of(module: str) -> str:
    return module.removeprefix(f"{_PACKAGE}.").replace(".", "/") + ".py"


@cache
def _read(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    """Return a module's lines, and the statement that binds each of its names."""
    source = files(_PACKAGE).joinpath(_file_of(module)).read_text("utf-8")
    statements: dict[str, ast.stmt] = {}
    for top in ast.parse(source).body:
        for statement in top.body if isinstance(top, ast.If) else [top]:
            match statement:
                case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                    statements.update((one.asname or one.name, statement) for one in aliases)
                case (
                    ast.FunctionDef(name=name)
                    | ast.ClassDef(name=name)
                    | ast.Assign(targets=[ast.Name(id=name)])
                    | ast.AnnAssign(target=ast.Name(id=name))
                ):
                    statements[name] = statement
    return source.split("\n"), statements
