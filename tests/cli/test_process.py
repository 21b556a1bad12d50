"""Refusals, help, and the command's manners towards consoles and pipes."""

import io
import json
import shlex
import subprocess
import sys

import pytest

from bayesviz.cli import commands, console, main
from bayesviz.cli.arguments import COMMANDS
from bayesviz.paths import ROOT
from bayesviz.render.reproduce import shell_word
from bayesviz.settings import SERVED

IRIS = ROOT / "data" / "iris.csv"
COMMAND = [sys.executable, "-m", "bayesviz"]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("evalute", "evaluate, rank"),
        ("evaluate absent.csv", "no file “absent.csv”"),
        ("evaluate .", "is a folder"),
        ("evaluate iris wine", "“wine”"),
        ("evaluate --top 3", "no option --top"),
        ("evaluate --jso", "no option --jso"),
        ("evaluate --json=1", "takes no value"),
        ("evaluate --priors", "needs a value"),
        ("evaluate --priors 1,1", "3 priors"),
        ("evaluate --priors 0,0,0", "above 0"),
        ("evaluate --priors=-1,1,1", "-1,1,1"),
        ("evaluate --priors nan,1,1", "nan"),
        ("evaluate --costs 0,1,1,0", "3 × 3"),
        ("evaluate --pooling 2", "from 0 to 1"),
        ("evaluate --covariance round", "spherical"),
        ("evaluate --features stem", "sepal_length"),
        ("evaluate --features=", "feature"),
        ("evaluate --omit setosa,virginica", "two"),
        ("evaluate --label petal_width", "species"),
        ("evaluate --lang xx", "xx"),
        ("evaluate --encoding klingon", "utf-8"),
        ("evaluate --header --no-header", "not both"),
        ("evaluate --test absent.csv", "absent.csv"),
        ("rank --top 0", "whole number"),
        ("classify iris", "DATA NEW"),
        ("export", "-o FILE.html"),
        ("export -o absent/page.html", "cannot be written"),
        ("--port 70000", "65,535"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(capsys, monkeypatch, tmp_path, line, hint):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert hint in printed.err


def test_a_model_that_cannot_be_fitted_is_refused_with_flags_that_work(capsys, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text(IRIS.read_text(encoding="utf-8").replace("setosa", "a stray", 1), encoding="utf-8")
    assert main(["evaluate", str(table)]) == 2
    ways = capsys.readouterr().err.split("Try: ")[1].split(" or ")
    assert [main(["evaluate", str(table), *shlex.split(way)]) for way in ways] == [0]


def test_a_refusal_names_the_file_at_fault(capsys):
    assert main(["classify", str(IRIS), str(ROOT / "data" / "wine.csv")]) == 2
    assert "wine.csv: " in capsys.readouterr().err


@pytest.mark.parametrize("name", COMMANDS)
def test_help_lists_the_flags(capsys, name):
    assert main([name, "--help"]) == 0
    text = capsys.readouterr().out
    assert all(flag in text for flag in [*COMMANDS[name].flags, "--priors", "--encoding"])


def test_serve_is_the_default_and_stays_on_this_computer(monkeypatch):
    calls = []
    monkeypatch.setattr("bayesviz.ui.launch.serve", lambda *arguments: calls.append(arguments[:4]))
    assert main([]) == main(["serve", str(IRIS), "--port", "8600", "--no-browser", "--pooling", "1"]) == 0
    assert [
        (at.dataset and at.dataset.name, at.settings.data, at.settings.pooling, *rest) for at, *rest in calls
    ] == [
        (None, "iris", 0, "127.0.0.1", None, True),
        ("iris.csv", SERVED, 1, "127.0.0.1", 8600, False),
    ]


def test_export_warns_that_the_rows_are_inside_and_spares_the_table(capsys, tmp_path):
    table, page = tmp_path / "table.csv", tmp_path / "page.html"
    table.write_text(IRIS.read_text(encoding="utf-8").replace("setosa", "アヤメ"), encoding="utf-8")
    assert main(["export", str(table), "-o", str(table)]) == 2
    assert main(["export", str(table), "-o", str(page)]) == 0
    assert "<html" in page.read_text(encoding="utf-8")
    assert "can read these columns of the 150 rows in use" in capsys.readouterr().err


def test_ctrl_c_is_quiet(capsys, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setitem(commands.ACTIONS, "rank", interrupted)
    assert main(["rank"]) == 130
    assert not capsys.readouterr().err


def test_a_closed_pipe_is_quiet():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "rank"], cwd=ROOT, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_ascii_console_stops_nothing_and_garbles_no_data(monkeypatch, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text(IRIS.read_text(encoding="utf-8").replace("setosa", "アヤメ"), encoding="utf-8")

    def printed(*words):
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
        assert main([*words, str(table)]) == 0
        return sys.stdout.buffer.getvalue()

    assert b"146/150" in printed("evaluate")
    assert "アヤメ" in json.loads(printed("evaluate", "--json"))["classes"]
    assert "P(アヤメ)" in printed("classify", str(table)).decode()


def test_a_bundled_table_loads_nothing_heavy():
    script = (
        "import sys; from bayesviz.cli import main; main(['evaluate']); main(['rank']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).split()
    assert not {b"streamlit", b"pandas", b"pyarrow", b"plotly", b"scipy"} & set(loaded)


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["evaluate"], ["Fitting", "Calculating the scores"]),
        (["classify", "iris", str(ROOT / "data/iris.csv")], ["Classifying", "Writing"]),
    ],
)
def test_only_a_terminal_sees_progress_and_the_output_is_the_same(monkeypatch, capsys, words, shown):
    monkeypatch.setattr(console, "PROGRESS_DELAY", 0)
    words = [*words, "--features", "petal_width", "--pooling", "0.37"]  # a fit that no other test has cached
    with monkeypatch.context() as terminal:
        terminal.setattr("sys.stderr.isatty", lambda: True)
        assert main(words) == 0
    watched = capsys.readouterr()
    assert main(words) == 0
    piped = capsys.readouterr()
    assert [text for text in shown if text not in watched.err] == []
    assert watched.err.endswith(" \r")
    assert (piped.out, "\r" in piped.err) == (watched.out, False)


@pytest.mark.parametrize("code_page", ["cp1252", "cp437", "cp932"])
@pytest.mark.parametrize("line", ["report iris", "evaluate iris --full", "rank iris"])
def test_a_windows_code_page_gets_plain_signs_and_no_codes(monkeypatch, code_page, line):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), code_page))
    assert main(line.split()) == 0
    written = sys.stdout.buffer.getvalue().decode(code_page)
    assert "\\" not in written
    assert "0.82938" not in written or any(f"{minus}0.82938" in written for minus in "-－")


@pytest.mark.parametrize("text", ["sepal length,花", "x>3", "a != 'b'", 'kind == "two words"', "it's"])
def test_the_command_is_quoted_as_both_windows_and_unix_read_it(text):
    word = shell_word(text)
    assert shlex.split(word) == [text]
    # This follows Windows' own rules, but adds the outer quotes only around a space.
    assert word == subprocess.list2cmdline([f" {text}"]).replace('" ', '"', 1)


@pytest.mark.parametrize("text", ["`a b` > 1", "$HOME", "a\\", "hi!"])
def test_what_a_unix_shell_would_expand_is_kept_from_it(text):
    assert subprocess.check_output(["sh", "-c", f"printf %s {shell_word(text)}"], text=True) == text


def test_export_says_which_features_the_file_lacks(capsys, tmp_path):
    header, *rows = IRIS.read_text().splitlines()
    lines = [f"site,{header}", *(f"{'NS'[at % 2]},{row}" for at, row in enumerate(rows))]
    (sites := tmp_path / "sites.csv").write_text("\n".join(lines))
    for table, words in [("wine", "any subset of these 7 of the 13"), (str(sites), "--include")]:
        assert main(["export", table, "-o", str(tmp_path / "file.html")]) == 0
        assert words in capsys.readouterr().err
