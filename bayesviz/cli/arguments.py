"""The commands and their flags. These names are public."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from bayesviz.core import InputError
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.datasets.formulas.syntax import as_condition
from bayesviz.datasets.names import name_key
from bayesviz.render.reproduce import flag_of, shell_word
from bayesviz.settings import SETTING_INFO, decode
from bayesviz.text import Translator

# Each flag with the shape of its value, or None if it takes none.
Flags = dict[str, str | None]
SETTINGS: Flags = {flag_of(name): about.flag for name, about in SETTING_INFO.items() if about.flag}
READING: Flags = {
    "--header": None,
    "--no-header": None,
    "--separator": "comma|semicolon|tab|space|pipe",
    "--decimal": "point|comma",
    "--encoding": "NAME",
    "--sheet": "NAME",
    "--class-case": "keep|merge",
    "--dates": "day_first|month_first",
    "--names": "A,B",
    "--append": "FILE",
}
SECOND: Flags = {
    f"--new-{name}": READING[f"--{name}"] for name in ("separator", "decimal", "encoding", "sheet")
}
GENERAL: Flags = {"--lang": SETTINGS.pop("--lang"), "--help": None, "--version": None}
SHORT = {"--output": ["-o"], "--help": ["-h"]}


@dataclass(frozen=True)
class Command:
    usage: str
    flags: Flags
    most_words: int = 1


COMMANDS = {
    "serve": Command(
        "[DATA]", {"--host": "H", "--port": "P", "--no-browser": None, "--lessons": "FILE.toml"}
    ),
    "evaluate": Command("[DATA]", {"--test": "FILE", "--full": None, "--json": None, **SECOND}),
    "rank": Command(
        "[DATA]",
        {"--top": "N", "--nested": None, "--stepwise": None, "--enter": "P", "--remove": "P", "--json": None},
    ),
    "report": Command(
        "[DATA]", {"--test": "FILE", "--json": None, "--output": "FILE", "--rows": "FILE.csv", **SECOND}
    ),
    "fit": Command("[DATA] -o MODEL.json", {"--output": "FILE"}),
    "classify": Command("DATA|MODEL.json [NEW]", {"--bom": None, **SECOND}, most_words=2),
    "export": Command(
        "[DATA] -o FILE.html",
        {
            "--output": "FILE",
            "--lessons": "FILE.toml",
            "--title": "TEXT",
            "--text": "TEXT",
            "--lock": "A,B",
            "--include": "A,B",
        },
    ),
}


@dataclass(frozen=True)
class Request:
    command: str
    named: bool  # False if the command was left out
    words: Sequence[str]  # DATA and NEW
    flags: dict[str, str]  # those that were given, without the dashes; "" if they take no value
    repeats: dict[str, list[str]]  # every value of the flags that take one. `flags` has them as one

    @property
    def lessons(self) -> Sequence[str]:
        return self.repeats.get("lessons", [])

    @property
    def parameters(self) -> dict[str, str]:
        """The flags by their names in the address."""
        return {name.replace("-", "_"): value for name, value in self.flags.items()}

    def integer(self, flag: str, low: int, high: int) -> int | None:
        text = self.flags.get(flag)
        if text is not None and not (text.isdecimal() and len(text) < 20 and low <= int(text) <= high):
            raise InputError("flag_whole", flag=f"--{flag}", value=text[:40], low=low, high=high)
        return None if text is None else int(text)


class _Parser(argparse.ArgumentParser):
    """argparse writes only English, so its errors and headings are replaced with our own texts."""

    def __init__(self, **options: Any) -> None:
        super().__init__(prog="bayesviz", add_help=False, allow_abbrev=False, exit_on_error=False, **options)

    def error(self, message: str) -> NoReturn:
        raise argparse.ArgumentError(None, message)

    def add_flags(self, flags: Flags, title: str | None = None, t: Translator | None = None) -> None:
        group = self.add_argument_group(title)
        for flag, shape in flags.items():
            kind: dict[str, Any] = (
                {"action": "append", "metavar": shape} if shape else {"action": "store_const", "const": ""}
            )
            text = t(f"cli.flag.{flag[2:]}").replace("%", "%%") if t else None
            names = [*SHORT.get(flag, []), flag]
            group.add_argument(*names, dest=flag[2:], default=argparse.SUPPRESS, help=text, **kind)


def translator(argv: Sequence[str]) -> Translator:
    """Read the language first, since even an error about the other flags is written in it."""
    parser = _Parser()
    parser.add_argument("--lang", nargs="?")
    return Translator(decode(vars(parser.parse_known_args(argv)[0]))[0].lang)


def parse(argv: Sequence[str]) -> Request:
    """Flags may stand before, between or after the other words."""
    shared = SETTINGS | READING | GENERAL
    every = shared | {flag: shape for each in COMMANDS.values() for flag, shape in each.flags.items()}
    parser = _Parser()
    parser.add_flags(every)
    try:
        given, rest = parser.parse_known_args(argv)
    except argparse.ArgumentError as error:
        flag = (error.argument_name or "").rpartition("/")[2]
        raise InputError("flag_needs_value" if every.get(flag) else "flag_takes_none", flag=flag) from None
    end = rest.index("--") if "--" in rest else len(rest)
    words, flags = rest[:end] + rest[end + 1 :], vars(given)
    named = bool(words) and words[0] in COMMANDS
    name, words = (words[0], words[1:]) if named else ("serve", words)
    unknown = [word for word in rest[:end] if word.startswith("-")]
    unknown += [f"--{flag}" for flag in flags if f"--{flag}" not in shared | COMMANDS[name].flags]
    if not named and words and _is_mistyped_command(words[0]):
        raise InputError("unknown_command", word=words[0], names=list(COMMANDS), tables=BUNDLED)
    if unknown:
        raise InputError("unknown_flag", flag=unknown[0], command=name)
    if len(words) > COMMANDS[name].most_words:
        raise InputError("extra_word", word=words[COMMANDS[name].most_words], command=name)
    if "header" in flags and "no-header" in flags:
        raise InputError("header_twice")
    if "test" in flags and "test-where" in flags:
        raise InputError("test_twice")
    for flag in ("enter", "remove"):
        if flag in flags and "stepwise" not in flags:
            raise InputError("needs_stepwise", flag=f"--{flag}")
    repeats = {flag: values for flag, values in flags.items() if isinstance(values, list)}
    flags |= {flag: _one_value(f"--{flag}", every[f"--{flag}"], values) for flag, values in repeats.items()}
    return Request(name, named, words, flags, repeats)


def _one_value(flag: str, shape: str | None, values: Sequence[str]) -> str:
    """Of a flag that may be repeated. A later choice replaces an earlier one, but lists are joined."""
    if flag == "--compute":
        return "; ".join(values)
    if shape == "CONDITION" and len(set(values)) > 1:
        joined = " and ".join(f"({as_condition(value)})" for value in values)
        raise InputError("condition_twice", flag=flag, joined=shell_word(joined))
    if shape == "A,B" and not _narrows(flag, values):
        return ",".join(filter(None, values))
    return values[-1]


def _narrows(flag: str, values: Sequence[str]) -> bool:
    """Whether the last list is a part of the others, as when a suggested fix is added to a command."""
    *earlier, last = ({name_key(name) for name in value.split(",") if name} for value in values)
    return flag in ("--features", "--log") and last <= set().union(*earlier)


def _is_mistyped_command(word: str) -> bool:
    """More likely a mistyped command than a table for the default command."""
    return word.isalpha() and word.lower() not in BUNDLED and not os.path.exists(word)


def help_text(request: Request, t: Translator) -> str:
    """Without a command: all commands, and then the flags of the default one."""
    parser = _Parser(usage=argparse.SUPPRESS)
    parser.add_flags(COMMANDS[request.command].flags | GENERAL, t("cli.group.own"), t)
    parser.add_flags(SETTINGS, t("cli.group.classifier"), t)
    parser.add_flags(READING, t("cli.group.reading"), t)
    lines = [] if request.named else [t("cli.about"), ""]
    for name in [request.command] if request.named else COMMANDS:
        lines += [f"bayesviz {name} {COMMANDS[name].usage}", "    " + t(f"cli.command.{name}")]
    lines += ["", t("cli.data", tables=BUNDLED), *([] if request.named else [t("cli.more_help")])]
    return "\n".join([*lines, "", parser.format_help()])
