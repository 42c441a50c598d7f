"""The script with which anyone can score their own sites."""

import shutil
import subprocess
import sys
from pathlib import Path

REPO = Path(__file__).parent.parent


def test_a_wrong_value_and_a_wrong_name_each_lower_their_figure(tmp_path):
    for name, old, new in (("a", "", ""), ("b", '"price"', '"cost"'), ("c", "Walden", "Emma")):
        expected = (
            shutil.copytree(REPO / "fixtures/sites/bookshop", tmp_path / name) / "expected.jsonl"
        )
        expected.write_text(expected.read_text("utf-8").replace(old, new), "utf-8")
    script = [sys.executable, REPO / "benchmarks/own_sites.py", tmp_path, "--visual", "off"]
    lines = subprocess.run(script, capture_output=True, text=True, check=True).stdout.splitlines()
    right, renamed, changed = ([*map(float, line.split()[:2])] for line in lines[1:4])
    assert right == [1, 1]
    assert renamed[0] == 1 and 0.85 < renamed[1] < 0.95
    assert 0.97 < changed[0] == changed[1] < 1
