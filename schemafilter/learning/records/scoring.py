"""What the trees see of the sets: their measures, their words' scores, and their rivals'."""

from __future__ import annotations

import numpy as np

from schemafilter.classify.forest import Measures
from schemafilter.classify.words import Floats, WordWeights, chances, sigmoid
from schemafilter.learning.records.features import SetTable

BEST_SET, ANY_SET, IS_LIST = ["set", "best"], ["set", "any"], ["list"]
"""The questions for the words: which set, given that one holds the records; which set, if any;
and whether the pages have a list."""
MOSTLY = 0.85
"""A set with this share of another's text holds that one."""

_RELATIVE = ("amount_of_data", "record_count", "record_size", "varying_fields")


def set_rows(table: SetTable, words: WordWeights) -> Measures:
    scores = words.scores(table.words, [BEST_SET, ANY_SET])
    by_words, shares, measures = scores[:, 0] - scores[:, 0].max(), chances(scores), table.measures
    others = ~np.eye(len(scores), dtype=bool)
    holds, is_held = (table.inside >= MOSTLY) & others, (table.inside.T >= MOSTLY) & others
    more = measures["record_count"][None, :] - measures["record_count"][:, None]
    relations = {
        "finer": holds & (more > 0),
        "coarser": is_held & (more < 0),
        "wider": is_held & (more > 0),
        "narrower": holds & (more < 0),
        "level": (holds | is_held) & (more == 0),
        "apart": others & (table.inside < 1 - MOSTLY) & (table.inside.T < 1 - MOSTLY),
    }
    found = {"words": by_words, "words_share": shares[:, 0], "words_for_any": scores[:, 1]}
    found |= {f"{name}_to_best": measures[name] - measures[name].max() for name in _RELATIVE}
    found["page_size"] = np.full(len(scores), table.page_measures["page_text"], np.float32)
    everyone = np.arange(len(scores))
    for name, related in relations.items():
        rival, exists = np.where(related, by_words, -np.inf).argmax(axis=1), related.any(axis=1)
        differences = {
            "words": by_words[rival] - by_words,
            "count": more[everyone, rival],
            "text": table.inside[everyone, rival] - table.inside[rival, everyone],
            "regularity": measures["regular_fields"][rival] - measures["regular_fields"],
        }
        found |= {
            f"{name}_set_{key}": np.where(exists, d, np.nan) for key, d in differences.items()
        }
    return measures.beside(found)


def shape_row(table: SetTable, rows: Measures, scores: Floats, words: WordWeights) -> Measures:
    """The best set's row, with what the pages say as a whole. ``scores`` rank the sets."""
    best = int(scores.argmax())
    own, all_words = words.scores(table.page_words, [IS_LIST])[:, 0]
    found = table.page_measures | {
        "best_set": sigmoid(scores[best]),
        "any_set": np.logaddexp.reduce(rows["words_for_any"]),
        "own_words": own,
        "all_words": all_words,
        "both_words": own + all_words + rows["words_for_any"][best],
    }
    return Measures(rows.names, rows.rows[[best]]).beside(
        {k: np.array([v]) for k, v in found.items()}
    )
