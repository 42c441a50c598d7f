"""How a browser draws a field. What its markup and values say, the framework measures itself."""

from __future__ import annotations

from collections.abc import Callable
from math import log
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from schemafilter import Leaf, Style


def _styled(measure: Callable[[Style], float]) -> Callable[[Leaf], float | None]:
    def measure_style(leaf: Leaf) -> float | None:
        page = leaf.instances[0].page
        if not (page and page.boxes and page.has_style_sheet):
            return None
        text = next((node for node in leaf.node.walk() if node.is_text), None)
        style = page.style(text) if text else None
        return measure(style) if style else None

    return measure_style


MEASURES: dict[str, Callable[[Leaf], float | None]] = {
    "font_size": _styled(lambda style: log(max(style.size, 8) / 14)),
    "font_weight": _styled(lambda style: style.weight >= 600),
    "struck_through": _styled(lambda style: style.is_struck),
    "text_visible": _styled(lambda style: style.is_visible),
}
