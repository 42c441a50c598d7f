"""The default extractor, after Kayed and Chang's FiVaTech."""

from schemafilter import Extractor, hookimpl
from schemafilter_fivatech.merge import induce


@hookimpl
def register_extractors() -> list[Extractor]:
    return [Extractor("fivatech", induce, is_default=True)]
