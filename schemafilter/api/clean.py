"""``clean``: repair the schema tree of any extractor."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from schemafilter.browser.boxes import add_boxes
from schemafilter.errors import InputError
from schemafilter.files import StrPath
from schemafilter.learning.cleaning import Cleaning
from schemafilter.learning.site import collector_paused
from schemafilter.outputs import Output, guard_outputs
from schemafilter.plugin.context import Context
from schemafilter.plugin.registry import Registry, load_plugins
from schemafilter.plugin.running import inducer, run_passes
from schemafilter.schema.induction import filled_in
from schemafilter.schema.outline import outline_of_type
from schemafilter.schema.source import Source
from schemafilter.schema.treefile import read_tree, write_tree
from schemafilter.schema.types import SchemaType

if TYPE_CHECKING:
    from schemafilter.wrapper.wrapper import Wrapper

log = logging.getLogger("schemafilter")


@collector_paused()
def clean(
    tree: StrPath,
    output: StrPath | None = None,
    *,
    wrapper: StrPath | None = None,
    passes: Sequence[str] | None = None,
    visual: str = "auto",
    report: StrPath | None = None,
    model: StrPath | None = None,
    registry: Registry | None = None,
) -> Cleaning:
    """Run the passes over a tree file, and write the result to ``output``.

    With ``wrapper``, the cleaned tree is also compiled and saved there. If that fails, nothing is
    written.
    """
    registry = registry or load_plugins()
    source = read_tree(tree)
    guard_outputs(
        Output(output, "tree"),
        Output(wrapper, "wrapper", "--wrapper"),
        Output(report, "report", "--report"),
        inputs=(page.path for page in source.pages),
    )
    before = outline_of_type(source.root)
    if passes is None or (passes and passes != "none"):
        is_styled = any(page.has_style_sheet for page in source.pages)
        add_boxes(source.pages if is_styled or visual == "on" else (), visual)
    containers = {one for one in source.root.walk() if one.children}
    changes = run_passes(Context([source], registry, inducer(registry)), passes, "source")
    compiled = None if wrapper is None else _compile(source, containers, registry, model)
    if output is not None:
        write_tree(source, output, changes)
    if compiled is not None and wrapper is not None:
        compiled.save(wrapper)
        log.info("Wrote %s with the fields %s", wrapper, ", ".join(compiled.columns))
    cleaning = Cleaning(source, before, outline_of_type(source.root), changes, compiled)
    if report is not None:
        from schemafilter.report.clean import report_clean

        report_clean(cleaning, report)
    return cleaning


def _compile(
    source: Source, containers: set[SchemaType], registry: Registry, model: StrPath | None
) -> Wrapper:
    """Compile a copy, so that the inner structure that it is given stays out of the tree file."""
    from schemafilter.classify.model import Model
    from schemafilter.learning.site import wrapper_for

    if not source.pages:
        raise InputError(f'{source.name}: the tree has no "pages", so no wrapper can be made of it')
    if not any(
        each.nodes for one in source.root.walk() if not one.children for each in one.instances
    ):
        raise InputError(f'{source.name}: a wrapper needs instances with an "xpath", not only text')
    # A container that a pass has emptied would only get its list back.
    emptied = {one for one in containers if not one.children}
    root = filled_in(source.root, inducer(registry), skip=emptied)
    return wrapper_for(Source(source.name, root, source.pages), registry, Model.load(model))
