"""Schema filtration: two passes that repair the faults which induced schemas regularly have."""

from __future__ import annotations

from typing import TYPE_CHECKING

from schemafilter import Pass, hookimpl

if TYPE_CHECKING:
    from schemafilter import Change, Context


def filter_sets(context: Context) -> list[Change]:
    from schemafilter_filtration import sets
    from schemafilter_filtration.editor import Editor

    return Editor(context).run(sets.filter_tree)


def filter_nonsets(context: Context) -> list[Change]:
    from schemafilter_filtration import nonsets
    from schemafilter_filtration.editor import Editor

    return Editor(context).run(nonsets.filter_tree)


@hookimpl
def register_passes() -> list[Pass]:
    return [
        Pass("set-filtration", filter_sets, proposes=True),
        Pass("nonset-filtration", filter_nonsets, after=("set-filtration",), proposes=True),
    ]
