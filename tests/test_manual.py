"""The commands and code in the README and the main pages of the manual really run."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPO = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPO / page).read_text("utf-8"), re.DOTALL)


def shell(script, folder):
    (folder / "pyproject.toml").write_text('[tool.schemafilter]\nvisual = "off"\n')
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "REPO": str(REPO)}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def folder(tmp_path):
    for name in ("pages", "more"):
        shutil.copytree(REPO / "fixtures/sites/bookshop", tmp_path / name)
    return tmp_path


def test_the_tutorial_runs_from_pages_to_a_repair(tmp_path):
    printed = shell("".join(blocks("docs/tutorial.md", "sh")), tmp_path)
    assert "the check failed" in printed
    assert "something has changed" in printed and "$4.95" in printed
    assert "Walden" in (tmp_path / "report.html").read_text("utf-8")
    with open(tmp_path / "books-2.csv", encoding="utf-8-sig", newline="") as table:
        rows = list(csv.reader(table))
    assert rows[0] == ["_page", "title", "url", "price", "authors", "year"]
    assert rows[1][1:] == [
        "Walden",
        "https://shop.example/b/1",
        "$4.50",
        '["H. D. Thoreau"]',
        "1854",
    ]
    assert len(rows) == 13


def test_the_commands_of_the_extracting_page_run(folder):
    shell("".join(blocks("docs/extracting.md", "sh")), folder)


def test_the_commands_of_the_wrappers_page_run(folder):
    shell("".join(blocks("docs/wrappers.md", "sh")), folder)
    printed = shell("schemafilter extract pages/1.html -w short.json", folder)
    assert printed.startswith(
        '{"_page": "pages/1.html", "title": "Walden", "price": "$4.50", "year"'
    )


def test_the_python_page_runs(folder):
    subprocess.run(
        [sys.executable, "-c", blocks("docs/python.md", "python")[0]], cwd=folder, check=True
    )


def test_the_readme_shows_a_real_input_and_its_output():
    site = REPO / "fixtures/sites/bookshop"
    assert blocks("README.md", "html")[0].split() != []
    assert " ".join(blocks("README.md", "html")[0].split()) in " ".join(
        (site / "1.html").read_text("utf-8").split()
    )
    assert blocks("README.md", "json")[0] in (site / "expected.jsonl").read_text("utf-8")


@pytest.mark.parametrize(
    "page", [REPO / "README.md", *sorted(REPO.glob("docs/**/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_columns_by_name_are_what_comes_out(tmp_path):
    (command,) = (one for one in blocks("README.md", "sh") if "--fields" in one)
    shutil.copytree(REPO / "fixtures/sites/lamp-shop", tmp_path / "fixtures/sites/lamp-shop")
    assert blocks("README.md", "csv")[0] in shell(command, tmp_path)


@pytest.mark.parametrize("page", ["corrections", "models"])
def test_the_commands_of_a_page_run_and_raise_no_doubt(folder, page):
    assert "Not sure" not in shell("exec 2>&1\n" + "".join(blocks(f"docs/{page}.md", "sh")), folder)


def test_the_python_of_the_extracting_page_runs(folder):
    script = blocks("docs/extracting.md", "python")[0]
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)
