"""The outcome of cleaning a tree file."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass

from schemafilter.schema.outline import Outline
from schemafilter.schema.source import Change, Source
from schemafilter.wrapper.wrapper import Wrapper


@dataclass(frozen=True)
class Cleaning:
    """What ``clean`` did. ``str`` draws the tree before and after, with each change's reason."""

    source: Source
    """The cleaned tree, with its pages."""
    before: Outline
    after: Outline
    changes: list[Change]
    wrapper: Wrapper | None = None

    def __str__(self) -> str:
        return self.draw()

    def draw(self, width: int = 100) -> str:
        if not self.changes:
            return f"{self.after.draw(width)}\n\nNothing to change."
        lines = [
            textwrap.fill(
                f"{one.action} {', '.join(one.types)} into {', '.join(one.into)}: {one.reason}",
                width,
                subsequent_indent="  ",
            )
            for one in self.changes
        ]
        parts = self.before.draw(width), self.after.draw(width), "\n".join(lines)
        return "Before\n{}\n\nAfter\n{}\n\nChanges\n{}".format(*parts)
