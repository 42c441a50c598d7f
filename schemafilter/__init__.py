"""Saved web pages in, clean records out: no selectors, labels or language model."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "ADDRESS_ATTRIBUTES",
    "DATA_TYPES",
    "Baseline",
    "Box",
    "BrowserError",
    "Change",
    "Check",
    "Columns",
    "Comparer",
    "Context",
    "Convention",
    "Corpus",
    "Decision",
    "Doubt",
    "Extractor",
    "Feature",
    "FieldModel",
    "Finding",
    "InputError",
    "Instance",
    "Join",
    "Judgement",
    "Kind",
    "Label",
    "Leaf",
    "Lift",
    "Limits",
    "Matcher",
    "MisfitError",
    "Node",
    "OutputFormat",
    "Page",
    "PageError",
    "PageReader",
    "PageSource",
    "Pass",
    "PluginError",
    "Region",
    "Registry",
    "Rule",
    "SchemaType",
    "SchemafilterError",
    "Segment",
    "Source",
    "SourceField",
    "Spans",
    "Split",
    "Strip",
    "Style",
    "Term",
    "TextRange",
    "Token",
    "TypeClassifier",
    "ValueClassifier",
    "ValueKind",
    "Verdict",
    "Vocabulary",
    "Wrapper",
    "align_sequences",
    "amount_in",
    "baseline",
    "capture",
    "check",
    "clean",
    "compare_fields",
    "crawl",
    "diff",
    "doubt",
    "doubts_raised",
    "edit",
    "evaluate",
    "export",
    "extract",
    "facts_of",
    "find_all",
    "form_of",
    "hookimpl",
    "is_furniture",
    "label_of",
    "learn",
    "link_in",
    "load_plugins",
    "match",
    "name_words",
    "pages_among",
    "parse_page",
    "plan_crawl",
    "plugins",
    "repair",
    "same_value",
    "settable",
    "show",
    "sync",
    "tokens_of",
    "train",
]

if TYPE_CHECKING:
    from schemafilter.align.evidence import Label, form_of, label_of
    from schemafilter.align.sequences import align_sequences
    from schemafilter.align.siblings import link_in
    from schemafilter.api.baseline import baseline
    from schemafilter.api.capture import capture
    from schemafilter.api.check import check
    from schemafilter.api.clean import clean
    from schemafilter.api.crawl import crawl
    from schemafilter.api.diff import diff
    from schemafilter.api.edit import edit
    from schemafilter.api.evaluate import evaluate
    from schemafilter.api.export import export
    from schemafilter.api.extract import extract
    from schemafilter.api.learn import learn
    from schemafilter.api.match import match
    from schemafilter.api.plan import plan_crawl
    from schemafilter.api.plugins import plugins
    from schemafilter.api.repair import repair
    from schemafilter.api.show import show
    from schemafilter.api.sync import sync
    from schemafilter.api.train import train
    from schemafilter.checks.baseline import Baseline
    from schemafilter.checks.verdict import Finding, Verdict
    from schemafilter.classify.distance import Comparer
    from schemafilter.classify.field_profile import name_words
    from schemafilter.classify.matching import compare_fields
    from schemafilter.classify.types import TypeClassifier
    from schemafilter.classify.values import Judgement, ValueClassifier
    from schemafilter.doubts import Doubt, doubt, doubts_raised
    from schemafilter.errors import (
        BrowserError,
        InputError,
        MisfitError,
        PageError,
        PluginError,
        SchemafilterError,
    )
    from schemafilter.learning.leaves.leaf import Leaf
    from schemafilter.learning.records.regions import Region
    from schemafilter.pages.addresses import ADDRESS_ATTRIBUTES
    from schemafilter.pages.embedded.facts import facts_of
    from schemafilter.pages.filenames import pages_among
    from schemafilter.pages.furniture import is_furniture
    from schemafilter.pages.load import Limits, parse_page
    from schemafilter.pages.nodes import Node, settable
    from schemafilter.pages.page import Box, Page, Style
    from schemafilter.pages.sources import PageReader, PageSource
    from schemafilter.plugin.context import Context
    from schemafilter.plugin.hooks import hookimpl
    from schemafilter.plugin.lifting import Lift
    from schemafilter.plugin.parts import (
        Check,
        Extractor,
        Feature,
        FieldModel,
        Matcher,
        OutputFormat,
        Pass,
    )
    from schemafilter.plugin.registry import Registry, load_plugins
    from schemafilter.plugin.sync_parts import Corpus, SourceField, Spans
    from schemafilter.schema.source import Change, Source
    from schemafilter.schema.steps import Columns, Join, Segment, Split, Strip
    from schemafilter.schema.types import Instance, Kind, SchemaType, TextRange
    from schemafilter.syncing.rules import Rule
    from schemafilter.values.amounts import amount_in
    from schemafilter.values.comparing import same_value
    from schemafilter.values.datatypes import DATA_TYPES
    from schemafilter.values.finding import find_all
    from schemafilter.values.kinds import Convention, ValueKind
    from schemafilter.values.tokens import Token, tokens_of
    from schemafilter.values.vocabulary import Term, Vocabulary
    from schemafilter.wrapper.model import Decision
    from schemafilter.wrapper.wrapper import Wrapper
else:
    # A name is imported on first use, so that a command pays only for what it needs.
    _MODULES = {
        "pages.filenames": "pages_among",
        "pages.sources": "PageReader PageSource",
        "values.amounts": "amount_in",
        "values.comparing": "same_value",
        "values.finding": "find_all",
        "values.tokens": "Token tokens_of",
        "values.kinds": "Convention ValueKind",
        "values.vocabulary": "Term Vocabulary",
        "align.evidence": "Label form_of label_of",
        "align.sequences": "align_sequences",
        "align.siblings": "link_in",
        "api.baseline": "baseline",
        "api.capture": "capture",
        "api.check": "check",
        "api.clean": "clean",
        "api.crawl": "crawl",
        "api.diff": "diff",
        "api.edit": "edit",
        "api.evaluate": "evaluate",
        "api.train": "train",
        "doubts": "Doubt doubt doubts_raised",
        "api.export": "export",
        "api.extract": "extract",
        "api.learn": "learn",
        "api.match": "match",
        "api.plan": "plan_crawl",
        "api.plugins": "plugins",
        "api.repair": "repair",
        "api.show": "show",
        "api.sync": "sync",
        "checks.baseline": "Baseline",
        "checks.verdict": "Finding Verdict",
        "classify.distance": "Comparer",
        "classify.field_profile": "name_words",
        "classify.matching": "compare_fields",
        "classify.types": "TypeClassifier",
        "classify.values": "Judgement ValueClassifier",
        "errors": "BrowserError InputError MisfitError PageError PluginError SchemafilterError",
        "pages.addresses": "ADDRESS_ATTRIBUTES",
        "pages.embedded.facts": "facts_of",
        "pages.load": "Limits parse_page",
        "pages.furniture": "is_furniture",
        "pages.nodes": "Node settable",
        "plugin.lifting": "Lift",
        "pages.page": "Box Page Style",
        "learning.leaves.leaf": "Leaf",
        "learning.records.regions": "Region",
        "plugin.context": "Context",
        "schema.source": "Change Source",
        "plugin.hooks": "hookimpl",
        "plugin.parts": "Check Extractor Feature FieldModel Matcher OutputFormat Pass",
        "plugin.registry": "Registry load_plugins",
        "plugin.sync_parts": "Corpus SourceField Spans",
        "schema.types": "Instance Kind SchemaType TextRange",
        "values.datatypes": "DATA_TYPES",
        "syncing.rules": "Rule",
        "schema.steps": "Columns Join Segment Split Strip",
        "wrapper.model": "Decision",
        "wrapper.wrapper": "Wrapper",
    }

    def __getattr__(name):
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"schemafilter.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'schemafilter' has no attribute {name!r}")

    def __dir__():
        return __all__
