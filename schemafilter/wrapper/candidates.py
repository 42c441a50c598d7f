"""Lists a wrapper's fields in the form in which they are matched."""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.classify.candidates import with_group
from schemafilter.classify.matching import Candidate, telling
from schemafilter.classify.values import ValueClassifier
from schemafilter.plugin.parts import Feature
from schemafilter.wrapper.model import Field, WrapperFile


def candidates_in_wrapper(data: WrapperFile, features: Sequence[Feature]) -> list[Candidate]:
    saved = (data.expects or {}).get("classifiers", {})

    def of_field(field: Field, prefix: str) -> list[Candidate]:
        path = prefix + field.name
        if field.fields:
            return with_group(path, [c for one in field.fields for c in of_field(one, f"{path}.")])
        if saved.get(path):
            values = ValueClassifier.from_json(saved[path][-1], features)
        else:
            values = ValueClassifier.learn(field.samples, features)
        sample = next(iter(field.samples), "")
        words, texts = f"{field.name} {field.label}", telling(field.samples)
        return [Candidate(path, "", words, sample, field.kind, values, texts=texts)]

    return with_group("records", [one for field in data.fields for one in of_field(field, "")])
