"""The catalogues agree with each other and with the source, and Japanese reaches the reader."""

import ast
import re
import subprocess
import sys
from string import Formatter

import pytest

from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.paths import PACKAGE, ROOT
from bayesviz.text import LANGUAGES, Translator, catalogue

ENGLISH, JAPANESE = catalogue("en"), catalogue("ja")
KANA_OR_KANJI = re.compile("[ぁ-ヿ一-鿿]")
NAMES_AND_SYMBOLS = {
    *("QDA", "LDA", "UTF-8", "UTF-16", "Shift-JIS", "Windows-1252"),
    *("cm", "mm", "g", "μ₁", "μ₂", "σ₁", "σ₂"),
    *("{name}", "{features}", "{masses}", "{symbol} = {title}", "{number}. {title}"),
}


def placeholders(text):
    return {tuple(field) for _, *field in Formatter().parse(text) if field[0] is not None}


def literals(node):
    """The strings that an argument can be, where the source spells them out."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def literal_keys():
    prefixes = {"t": "", "self.t": "", "Message": "", "InputError": "error."}
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args and (name := ast.unparse(node.func)) in prefixes:
                yield from (prefixes[name] + key for key in literals(node.args[0]))


def command(*words):
    line = [sys.executable, "-X", "utf8", "-m", "bayesviz", *words]
    return subprocess.run(line, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)


def test_every_catalogue_is_offered():
    assert sorted(LANGUAGES) == sorted(path.stem for path in (PACKAGE / "locales").glob("*.toml"))


def test_the_keys_are_the_same():
    assert JAPANESE.keys() == ENGLISH.keys()


def test_the_placeholders_are_the_same():
    assert [key for key, text in ENGLISH.items() if placeholders(text) != placeholders(JAPANESE[key])] == []


def test_the_same_flags_are_named():
    flags = re.compile("--[a-z-]+").findall
    assert [key for key, text in ENGLISH.items() if set(flags(text)) != set(flags(JAPANESE[key]))] == []


def test_a_flag_hint_is_left_out_on_pages():
    key = "error.class_column_empty"
    assert Translator("ja")(key, column="x").endswith("ください（--label）。")
    assert Translator("ja", flags=False)(key, column="x").endswith("ください。")


@pytest.mark.parametrize("term", ["事前確率", "尤度", "事後確率", "識別率", "決定境界"])
def test_the_textbook_terms_are_used(term):
    assert any(term in text for text in JAPANESE.values())


def test_only_names_and_symbols_are_left_in_english():
    assert {text for key, text in JAPANESE.items() if text == ENGLISH[key]} <= NAMES_AND_SYMBOLS


@pytest.mark.parametrize("table", BUNDLED)
def test_every_bundled_feature_has_a_name(table):
    assert [name for name in bundled(table).columns if f"column.{name}" not in JAPANESE] == []


def test_every_key_in_the_source_exists():
    keys = set(literal_keys())
    assert len(keys) > 200
    assert keys - ENGLISH.keys() == set()


def test_evaluate_prints_japanese():
    done = command("evaluate", "--lang", "ja")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(word in done.stdout for word in ("アヤメ", "識別率", "一つ抜き法", "147/150"))


def test_a_bad_flag_is_refused_in_japanese():
    done = command("evaluate", "--colour", "--lang", "ja")
    assert (done.returncode, done.stdout) == (2, "")
    assert "オプション --colour はありません" in done.stderr
