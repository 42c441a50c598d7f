"""Average-link clustering of fields."""

from __future__ import annotations

import numpy as np

from schemafilter_turbosync.layout import Floats, Ints


def agglomerate(similarity: Floats, floor: float, owners: Ints | None = None) -> list[list[int]]:
    """Join the two most alike groups until none reach ``floor``. No group has an owner twice."""
    links = np.array(similarity, dtype=float)
    if owners is not None:
        links[owners[:, None] == owners] = -np.inf
    np.fill_diagonal(links, -np.inf)
    groups = {index: [index] for index in range(len(links))}
    while len(groups) > 1:
        kept, gone = sorted(divmod(int(links.argmax()), len(links)))
        if links[kept, gone] < floor:
            break
        share = len(groups[kept]) / (len(groups[kept]) + len(groups[gone]))
        links[kept] = links[:, kept] = share * links[kept] + (1 - share) * links[gone]
        links[gone] = links[:, gone] = -np.inf
        groups[kept] += groups.pop(gone)
    return [sorted(group) for group in groups.values()]
