"""The present state as a step of a lesson, so that a teacher writes one by using the dashboard."""

import json

from bayesviz.datasets.dataset import Dataset
from bayesviz.lessons.lesson import DISEASE, PAGES
from bayesviz.settings import OF_SANDBOX, SAMPLE, Reset, Settings, as_text, encode, reset_by
from bayesviz.text import Translator

_ESCAPES = str.maketrans({"%": "%25", "&": "%26", "+": "%2B"})  # only these, so that names stay readable
_OF_A_FIT = ("covariance", "pooling", "ddof", "shrinkage", "folds", "seed", "sigmas", "scale")


def step_toml(settings: Settings, shows: str, dataset: Dataset | None, t: Translator) -> str:
    """`shows` is the page, or in a lesson what its step shows."""
    given, keys = encode(settings), {}
    if shows == DISEASE:
        parameters = {name: as_text(getattr(settings, name)) for name in ("prevalence", "records")}
    elif shows == "sandbox" or dataset is None:
        parameters = {"page": "sandbox"} | {
            name: given[name] for name in (*OF_SANDBOX, *_OF_A_FIT) if name in given
        }
    else:
        unwanted = {"data", "read", "prevalence", *(() if settings.data == SAMPLE else OF_SANDBOX)}
        parameters = {"page": shows} if shows in PAGES[1:] else {}
        parameters |= {
            name: given[name] for name in reset_by(Reset.STEP) if name in given and name not in unwanted
        }
        if settings.data == SAMPLE:
            parameters["data"] = SAMPLE
        else:
            keys = {"data": dataset.name} | ({} if dataset.bundled else {"label": dataset.label})
        if reading := [each for each in settings.read if not each.startswith(("file:", "label:"))]:
            parameters["read"] = as_text(reading)
    query = "&".join(f"{name}={text.translate(_ESCAPES)}" for name, text in parameters.items())
    lines = {**keys, "settings": query, "text": t("share.step_text"), "question": t("share.step_question")}
    return "[[step]]\n" + "".join(
        f"{key} = {json.dumps(text, ensure_ascii=False)}\n" for key, text in lines.items()
    )
