"""``edit``: rename, keep and drop a wrapper's fields."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from schemafilter.checks import baseline_file
from schemafilter.checks.baseline import Baseline
from schemafilter.checks.fields import examples_of
from schemafilter.checks.pages import expectations, load_pages, without_steps
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.outputs import Output, guard_outputs
from schemafilter.pages.page import Page
from schemafilter.plugin.registry import Registry
from schemafilter.schema.steps import plain_text
from schemafilter.wrapper.editing import edited
from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


def edit(
    wrapper: StrPath | Wrapper,
    *,
    add: Mapping[str, str] | None = None,
    pages: StrPath | Iterable[StrPath] = (),
    rename: Mapping[str, str] | None = None,
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
    output: StrPath | None = None,
    registry: Registry | None = None,
) -> Wrapper:
    """Return a changed copy of a wrapper, and save it if there is an ``output``.

    ``keep`` also sets the order. It and ``drop`` take a renamed field by either name.
    ``add`` gives names their own CSS or XPath selectors, relative to the record. They are tried on
    ``pages``, whose values then tell ``check`` what to expect. With ``pages``, the wrapper's
    selectors are compiled anew.
    """
    if not (add or rename or keep or drop or pages):
        raise InputError("nothing to change: give --add, --rename, --keep, --drop or pages")
    guard_outputs(Output(output, "wrapper"))
    keep, drop = ([names] if isinstance(names, str) else names for names in (keep, drop))
    opened = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper, registry)
    loaded = list(load_pages(pages, None, registry)) if pages else []
    changed = _with_added(opened, add, loaded, registry) if add else opened
    if add or rename or keep or drop:
        changed = edited(changed, rename or {}, keep, drop, baseline_file.renamed)
    if loaded:
        changed = _compiled(changed, loaded)
    if output is not None:
        changed.save(output)
        log.info("Wrote %s with the fields %s", output, ", ".join(changed.columns))
    return changed


def _compiled(wrapper: Wrapper, pages: Sequence[Page]) -> Wrapper:
    from schemafilter.learning.compile.selectors import with_selectors

    compiled = with_selectors(wrapper, pages)
    if compiled.data.compiled is None and not wrapper.data.locator.embedded:
        raise InputError(f"none of the pages has its records where {wrapper.name} expects them")
    return compiled


def _with_added(
    wrapper: Wrapper,
    add: Mapping[str, str],
    pages: Sequence[Page],
    registry: Registry | None,
) -> Wrapper:
    from schemafilter.wrapper.adding import with_fields

    changed, names = with_fields(wrapper, add)
    if not pages:
        log.warning(
            "No pages were given, so the selectors are untried, and check cannot judge their"
            " values."
        )
        return changed
    reader = without_steps(changed)
    records = [record for page in pages for record in reader.extract(page)]
    for (column, selector), name in zip(add.items(), names, strict=True):
        values = [record[name] for record in records if record[name]]
        if not values:
            raise InputError(
                f"--add {column}: {selector!r} finds nothing in any of the {len(records)} records"
            )
        field = next(one for one in changed.data.fields if one.name == name)
        field.fill = round(len(values) / len(records), 2)
        field.samples = list(examples_of(map(plain_text, values)))
        log.info(
            "%s: %d of %d records, such as %r", column, len(values), len(records), field.samples[0]
        )
    if changed.data.expects:
        old, new = expectations(changed, registry), Baseline.learn([records], registry)
        fields = {**old.fields, **{name: new.fields[name] for name in names}}
        for name in fields.keys() & new.fields.keys():  # Such as being equal to an added field.
            usual = new.fields[name].usual.items()
            shared = {key: share for key, share in usual if key.partition(" ")[2] in names}
            fields[name] = replace(fields[name], usual={**fields[name].usual, **shared})
        changed.data.expects = replace(old, fields=fields).to_json()
    return changed
