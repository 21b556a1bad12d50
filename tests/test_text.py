"""The catalogues agree with each other and with the source, and Japanese reaches the reader."""

import ast
import re
import subprocess
import sys
from string import Formatter

import pytest

from bayesviz.chart.assets import SCRIPTS
from bayesviz.core import InputError
from bayesviz.datasets.bundled import BUNDLED, bundled
from bayesviz.paths import PACKAGE, ROOT
from bayesviz.text import LANGUAGES, Translator, catalogue

ENGLISH, JAPANESE = catalogue("en"), catalogue("ja")
SCRIPTS_TEXT = "\n".join(
    path.read_text("utf-8") for path in SCRIPTS.rglob("*.js") if "vendor" not in path.parts
)
WITHOUT_HEADING = ("browser", "sandbox_board", "exercise", "download", "data", "explore", "sandbox")
NAMES_AND_SYMBOLS = {
    *("QDA", "LDA", "UTF-8", "UTF-16", "Shift-JIS", "Windows-1252"),
    *("cm", "mm", "g", "μ₁", "μ₂", "σ₁", "σ₂"),
    *("{name}", "{features}", "{masses}", "{symbol} = {title}", "{number}. {title}"),
}


def placeholders(text):
    fields = (field for _, *field in Formatter().parse(text) if field[0] is not None)
    return {field[0] if field[0].startswith("--") else tuple(field) for field in fields}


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


def test_every_key_that_python_asks_for_exists():
    keys = set(literal_keys())
    assert len(keys) > 200
    assert keys - ENGLISH.keys() == set()


def test_every_key_that_the_scripts_ask_for_exists():
    asked = re.findall(
        r'(?:\btext\[|\bsay\((?:\w+\.)?text, |\bt\()"([\w.]+)"|\btext\.(\w+)\b(?!\()', SCRIPTS_TEXT
    )
    # A component gets some sections without their headings, and some have a `t` of their own for one section.
    known = {
        *ENGLISH,
        *(key.partition(".")[2] for key in ENGLISH if key.partition(".")[0] in WITHOUT_HEADING),
    }
    assert len(asked) > 200
    not_keys = {"length", "py"}  # a string's length, and text.py
    assert {quoted or dotted for quoted, dotted in asked} - known == not_keys


def words_of_the_source():
    """What can complete a key: strings, the names of settings and arguments, and those in bundled tables."""
    python = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    styles = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.css"))
    tables = [bundled(name) for name in BUNDLED]
    return {
        *(str(node.value).lower().removeprefix("--") for node in python if isinstance(node, ast.Constant)),
        *(
            node.target.id
            for node in python
            if isinstance(node, ast.AnnAssign) and hasattr(node.target, "id")
        ),
        *(node.arg for node in python if isinstance(node, ast.keyword)),
        *("".join(each) for each in re.findall(r'"([\w.]+)"|\btext\.(\w+)|(\w+): |(\d)', SCRIPTS_TEXT)),
        *re.findall(r"var\(--bv-(\w+)", styles),
        *(name for table in tables for name in (*table.names, *table.classes, table.label)),
    }


def test_every_key_is_used():
    """Whole, without its heading, or as words that complete a pattern such as f"nav.{page}"."""
    source = SCRIPTS_TEXT + "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    templates = re.findall(r"""(?:f["']|`)(?:--)?([\w.-]*(?:\$?\{[^{}]+\}[\w.]*)+)["'`]""", source)
    patterns = {
        re.compile(re.sub(r"\$?\{[^{}]+\}", gap, template.replace(".", "[.]")))
        for template in templates
        if re.search("[a-z]{2}[._-]|[._][a-z]{2}", re.sub(r"\{.*?\}", "", template))
        for gap in ("(.+)", "(.+?)")
    }
    words = words_of_the_source()

    def is_word(part):
        found = filter(None, (pattern.fullmatch(part) for pattern in patterns))
        shorter = (each.groups() for each in found if part not in each.groups())
        return (
            part in words
            or part.replace("-", "_") in words
            or any(all(map(is_word, each)) for each in shorter)
        )

    def is_used(key):
        return is_word(key) or is_word(key.partition(".")[2])

    assert not is_used("browser.seldom_needed")
    unused = [key for key in ENGLISH if not (is_used(key) or is_used(key.removesuffix("_one")))]
    assert " ".join(unused) == ""


def test_an_error_has_a_cause_advice_and_a_flag_and_each_host_chooses():
    message = InputError("weight_not_whole", column="w", row=3, value="1.5").message
    with_all = Translator().say(message)
    assert with_all.endswith("without weights (--drop w).")
    assert Translator(flags=False).say(message) == with_all.replace(" (--drop w)", "")
    assert Translator(advice=False).say(message).endswith("as counts of samples.")
    assert {key for key in ENGLISH if catalogue("en", False)[key] != ENGLISH[key]} == {
        key for key in JAPANESE if catalogue("ja", False)[key] != JAPANESE[key]
    }


def test_evaluate_prints_japanese():
    done = command("evaluate", "--lang", "ja")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(word in done.stdout for word in ("アヤメ", "識別率", "一つ抜き法", "147/150"))


def test_a_bad_flag_is_refused_in_japanese():
    done = command("evaluate", "--colour", "--lang", "ja")
    assert (done.returncode, done.stdout) == (2, "")
    assert "オプション --colour はありません" in done.stderr
