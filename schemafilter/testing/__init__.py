"""Builders and conformance checks for the tests of a plugin. They work with any test runner."""

from schemafilter.testing.builders import at, context, outline, page, samples, source
from schemafilter.testing.conformance import (
    check_extractor,
    check_feature,
    check_pass,
    check_plugin,
)

__all__ = [
    "at",
    "check_extractor",
    "check_feature",
    "check_pass",
    "check_plugin",
    "context",
    "outline",
    "page",
    "samples",
    "source",
]
