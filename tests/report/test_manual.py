"""The commands in docs/report.md."""

import re
import shlex
import shutil

from click.testing import CliRunner

from report.views import BOOKSHOP, ROOT, TREE, Report, write_sources
from schemafilter.cli.main import cli


def test_each_command_writes_its_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(BOOKSHOP, "pages")
    shutil.copytree(TREE.with_suffix(""), TREE.stem)
    shutil.copy(TREE, "tree.json")
    write_sources(tmp_path)
    headings = []
    for line in re.findall(
        r"^schemafilter (.*)", (ROOT / "docs/report.md").read_text("utf-8"), re.M
    ):
        quick = [] if line.startswith("check") else ["--visual", "off"]
        result = CliRunner().invoke(cli, shlex.split(line) + quick, catch_exceptions=False)
        assert result.exit_code == 0
        headings += Report(tmp_path / "report.html").texts("//h1")
    assert headings == [
        "12 records, 6 fields",
        "12 records, 6 fields",
        "2 changes",
        "3 sources, 2 columns",
        "Passed: 12 records, 6 fields.",
    ]
