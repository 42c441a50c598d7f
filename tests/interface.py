"""Describes the installed public interface. Run it on a release to pin that release:

python tests/interface.py > fixtures/releases/VERSION.json
"""

import ast
import enum
import inspect
import json
import textwrap

import click

import schemafilter
import schemafilter.scrapy
import schemafilter.testing
from schemafilter.cli.main import cli
from schemafilter.plugin import hooks


def public_objects():
    for module in (schemafilter, schemafilter.testing):
        for name in module.__all__:
            yield f"{module.__name__}.{name}", getattr(module, name)
    yield "schemafilter.scrapy.CheckItems", schemafilter.scrapy.CheckItems
    for name in dir(hooks):
        if name.startswith("register_"):
            yield f"hook {name}", getattr(hooks, name)


def members_of(cls):
    """The public methods, properties, fields and attributes that the project gives a class."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.startswith("schemafilter"):
            names |= {*vars(base), *vars(base).get("__annotations__", ())}
            for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base)))):
                is_set = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
                if is_set and getattr(node.value, "id", "") == "self":
                    names.add(node.attr)
    return sorted(name for name in names if not name.startswith("_"))


def parameters_of(one):
    """As in Python's syntax: "*name" is given by keyword only, and "name=" has a default."""
    if not callable(one) or isinstance(one, enum.EnumType):
        return None
    try:
        parameters = inspect.signature(one).parameters.values()
    except ValueError:  # An exception that takes what its base takes.
        return None
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "**"}
    return " ".join(
        marks.get(each.kind.name, "") + each.name + "=" * (each.default is not each.empty)
        for each in parameters
    )


def flags_of(command):
    flags = []
    for option in command.params:
        choices = getattr(option.type, "choices", ())
        for flag in (*option.opts, *option.secondary_opts):
            flags += [flag, *(f"{flag}={choice}" for choice in choices)]
    return flags


def describe():
    names = {}
    for name, one in public_objects():
        names[name] = parameters_of(one)
        for member in members_of(one) if inspect.isclass(one) else ():
            value = inspect.getattr_static(one, member, None)
            is_method = inspect.isfunction(value) or isinstance(value, classmethod | staticmethod)
            names[f"{name}.{member}"] = parameters_of(getattr(one, member)) if is_method else None
    context = click.Context(cli)
    commands = {name: cli.get_command(context, name) for name in cli.list_commands(context)}
    flags = {name: " ".join(flags_of(command)) for name, command in commands.items()}
    return {"names": names, "commands": flags}


if __name__ == "__main__":
    print(json.dumps(describe(), indent=1))
