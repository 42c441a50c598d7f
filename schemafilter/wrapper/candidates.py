"""Lists a wrapper's fields in the form in which they are matched."""

from __future__ import annotations

from collections.abc import Sequence

from schemafilter.classify.candidates import with_group
from schemafilter.classify.matching import Candidate, telling
from schemafilter.classify.values import ValueClassifier
from schemafilter.plugin.parts import Feature
from schemafilter.wrapper.columns import shown_fields, sources_of
from schemafilter.wrapper.model import Field, WrapperFile


def candidates_in_wrapper(data: WrapperFile, features: Sequence[Feature]) -> list[Candidate]:
    saved = dict((data.expects or {}).get("classifiers", {}))
    if data.steps:  # A column keeps its field's classifier if its values were left as they are.
        samples = {field.name: field.samples for field in data.fields}
        origins, as_read = sources_of(data), saved
        saved = {
            one.name: as_read.get(name)
            for one in shown_fields(data)
            for name in origins[one.name]
            if one.samples == samples[name]
        }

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

    return with_group(
        "records", [one for field in shown_fields(data) for one in of_field(field, "")]
    )
