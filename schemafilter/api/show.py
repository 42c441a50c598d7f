"""``show``: the fields of a wrapper, or the types of a tree."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING

from schemafilter.api.opening import open_schema
from schemafilter.files import StrPath
from schemafilter.plugin.registry import Registry
from schemafilter.schema.outline import Outline, outline_of_type
from schemafilter.schema.source import Source
from schemafilter.wrapper.outline import outline_of_wrapper

if TYPE_CHECKING:
    from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


def show(
    schema: StrPath | Source | Wrapper, *, all_types: bool = False, registry: Registry | None = None
) -> Outline:
    """Return the outline of a wrapper or a tree file; ``print`` draws it.

    A tree's constant text and bare wrappings are left out, unless ``all_types`` is set or there is
    nothing else. No plugin is needed, so ``registry`` is not used.
    """
    opened = open_schema(schema)
    if not isinstance(opened, Source):
        return outline_of_wrapper(opened.data)
    outline = outline_of_type(opened.root, template=all_types)
    if not outline.children:
        return outline_of_type(opened.root)
    shown = {one.id for one in outline.walk()}
    if hidden := sum(not one.children and one.id not in shown for one in opened.root.walk()):
        log.info(
            "Types whose text never varies are left out (%d). To see them: --all-types", hidden
        )
    return outline
