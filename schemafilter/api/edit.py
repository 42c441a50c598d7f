"""``edit``: rename, keep and drop a wrapper's fields."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence

from schemafilter.checks import baseline_file
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.outputs import Output, guard_outputs
from schemafilter.wrapper.editing import edited
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


def edit(
    wrapper: StrPath | Wrapper,
    *,
    rename: Mapping[str, str] | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
    output: StrPath | None = None,
) -> Wrapper:
    """Return a changed copy of a wrapper, and save it if there is an ``output``.

    ``keep`` also sets the order. It and ``drop`` take a renamed field by either name.
    """
    if not (rename or keep or drop):
        raise InputError("nothing to change: give --rename, --keep or --drop")
    guard_outputs(Output(output, "wrapper"))
    keep, drop = ([names] if isinstance(names, str) else names for names in (keep, drop))
    opened = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    changed = edited(opened, rename or {}, keep, drop, baseline_file.renamed)
    if output is not None:
        changed.save(output)
        log.info("Wrote %s with the fields %s", output, ", ".join(changed.columns))
    return changed
