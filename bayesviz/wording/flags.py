"""Settings as the command line has them."""

import shlex

from bayesviz.analysis.classifier import Analysis
from bayesviz.datasets.bundled import BUNDLED
from bayesviz.settings import ABOUT, as_text, encode


def flag_of(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def as_flag(name: str, value: object) -> str:
    text = as_text(value)
    return f"{flag_of(name)}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"


def command_for(command: str, analysis: Analysis) -> str | None:
    """The command line that makes the same classifier. None if its table is no file and not bundled."""
    dataset, table = analysis.dataset, analysis.dataset.table
    flags = [as_flag(name, text) for name, text in encode(analysis.settings).items() if ABOUT[name].flag]
    if table and table.overruled:
        reading = {"label": dataset.label, **vars(table.overruled)}
        header = {True: ["--header"], False: ["--no-header"], None: []}[reading.pop("header")]
        flags = [
            *(as_flag(name, value) for name, value in reading.items() if value is not None),
            *header,
            *flags,
        ]
        name = (
            f"./{dataset.name}" if dataset.name in BUNDLED or dataset.name.startswith("-") else dataset.name
        )
    elif (name := dataset.name) not in BUNDLED:
        return None
    return " ".join(["bayesviz", command, shlex.quote(name), *flags])
