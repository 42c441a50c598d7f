import pytest

from schemafilter import InputError
from schemafilter.settings import load_settings

SETTINGS = """
[tool.schemafilter]
all-fields = true
plugin = ["local/mine.py", "some.module"]
disable-plugin = "classic"

[tool.schemafilter.extract]
base-url = "https://shop.example/ü"

[tool.schemafilter.plugins.my-plugin]
max-length = 3
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_found_from_a_folder_below(tmp_path, monkeypatch, encoding):
    (tmp_path / "pyproject.toml").write_text(SETTINGS, encoding=encoding, newline="\r\n")
    (tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b")
    assert load_settings() == {
        "all_fields": True,
        "plugin": [str(tmp_path / "local/mine.py"), "some.module"],
        "disable_plugin": ["classic"],
        "extract": {"base_url": "https://shop.example/ü"},
        "plugins": {"my-plugin": {"max-length": 3}},
    }


@pytest.mark.parametrize("text", ["", "[project]\nname = 'schemafilter-x'", "[broken"])
def test_the_nearest_file_counts_even_when_it_has_no_settings(tmp_path, text):
    (tmp_path / "pyproject.toml").write_text(SETTINGS, encoding="utf-8")
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/pyproject.toml").write_text(text)
    assert load_settings(tmp_path / "inner") == {}


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"[tool.schemafilter]\nvisual = off", "not valid TOML: Invalid value (at line 2"),
        (b"[tool.schemafilter]\nname = '\xfc'", "not UTF-8 text (byte 28)"),
        (b"[tool]\nschemafilter = 3", "tool.schemafilter must be a table"),
        (b"[tool.schemafilter]\nplugins = ['a.py']", 'To load a plugin, write plugin = ["FILE"]'),
        (b"[tool.schemafilter]\nplugin = 3", "plugin must be a list of strings, not 3"),
        (b"[tool.schemafilter]\na-b = 1\na_b = 2", "'a_b' is set twice"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, data, problem):
    (tmp_path / "pyproject.toml").write_bytes(data)
    with pytest.raises(InputError) as caught:
        load_settings(tmp_path)
    assert str(caught.value).startswith(f"{tmp_path / 'pyproject.toml'}: ")
    assert problem in str(caught.value)
