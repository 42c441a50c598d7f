"""A verdict for machines: JSON, GitHub's annotations and JUnit's XML."""

from __future__ import annotations

import json
from dataclasses import asdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from schemafilter.checks.verdict import Finding, Verdict, printable
from schemafilter.errors import unknown_name


def render(verdict: Verdict, format: str) -> str:
    formats = {"text": as_text, "json": as_json, "github": as_github}
    if format not in formats:
        raise unknown_name("format", format, formats)
    return formats[format](verdict)


def as_text(verdict: Verdict) -> str:
    return str(verdict)


def as_json(verdict: Verdict) -> str:
    document = {
        "format": "schemafilter-verdict/1",
        "passed": verdict.passed,
        "records": verdict.records,
        "findings": [{**asdict(finding), "message": str(finding)} for finding in verdict.findings],
        "fields": [asdict(field) for field in verdict.fields],
    }
    return json.dumps(document, indent=1)


def as_github(verdict: Verdict) -> str:
    return "\n".join([*map(_annotation, verdict.failures + verdict.notes), verdict.summary])


def _annotation(finding: Finding) -> str:
    level = "error" if finding.level == "failure" else "notice"
    properties = {"file": finding.source, "title": f"{finding.field or 'records'} {finding.kind}"}
    written = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    return f"::{level} {written}::{_escaped(str(finding))}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")


def as_junit(verdict: Verdict) -> str:
    """One test case for each field, and one for the records as a whole."""
    ignored = {field.name: field.ignored for field in verdict.fields}
    names = dict.fromkeys([None, *ignored, *(finding.field for finding in verdict.findings)])
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="schemafilter check", tests=str(len(names)))
    for name in names:
        case = SubElement(
            suite,
            "testcase",
            classname="records" if name is None else "fields",
            name=printable("records" if name is None else name),
        )
        if failures := [finding for finding in verdict.failures if finding.field == name]:
            failure = SubElement(case, "failure", type=failures[0].kind, message=str(failures[0]))
            failure.text = "\n".join(finding.located for finding in failures)
        elif name is not None and ignored.get(name):
            SubElement(case, "skipped", message="ignored in the baseline")
        if notes := [finding for finding in verdict.notes if finding.field == name]:
            SubElement(case, "system-out").text = "\n".join(note.located for note in notes)
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("errors", "0")
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"
