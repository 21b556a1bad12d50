"""A table with marked private values, and a way to find them in anything that bayesviz writes."""

import base64
import gzip
import html
import io
import json
import re
from zipfile import ZipFile

import numpy as np
import pandas as pd

LIMIT = 61234.5  # of the condition that keeps rows
FEATURES = ["x", "z", "ward"]
QUERY = {
    "label": "class",
    "features": ",".join(FEATURES),
    "omit": "Quarantined",
    "keep_where": f"salary > {LIMIT}",
    "test_where": "cohort == 'Zebra'",
    "compute": "bonus = salary * 0.0731",
}


def staff():
    """Rows 1 to 60 are in use. The others are left out, not kept, tested on, or have no class."""
    generator, row = np.random.default_rng(0), np.arange(100)
    classes = np.where(row % 2, "B", "A").astype(object)
    classes[60:70], classes[90:] = "Quarantined", None
    return pd.DataFrame(
        {
            "patient": [f"Pseudonym{each:02}" for each in row // 4],
            "x": (generator.normal(size=100) + 20 + row % 2).round(6),
            "salary": (generator.uniform(70_000, 90_000, 100) - 40_000 * (row // 10 == 7)).round(2),
            "z": (generator.normal(size=100) + 40).round(6),
            "ward": np.where(row >= 60, "Isolation", generator.choice(["north", "south"], 100)),
            "faith": generator.choice(["Jainism", "Shinto"], 100),
            "cohort": np.where(row // 10 == 8, "Zebra", "Yak"),
            "class": classes,
        }
    )


def unpacked(output):
    """All the text and all the numbers in a page, a notebook's cell, an archive, or a JSON or CSV file."""
    if isinstance(output, bytes):
        archive = ZipFile(io.BytesIO(output))
        parts = [unpacked(archive.read(name).decode()) for name in archive.namelist()]
        return " ".join(text for text, _ in parts), np.concatenate([numbers for _, numbers in parts])
    text, arrays = html.unescape(output), []

    def opened(found):
        if found[1] != "contents":  # the other two are the same in every file
            return ""
        contents = gzip.decompress(base64.b64decode(found[2]))
        shared = json.loads(contents)

        def array(part):
            if (data := part.pop("bdata", None)) is not None:
                data = data if isinstance(data, str) else shared[data["$"]]
                arrays.append(np.frombuffer(base64.b64decode(data), part["dtype"]).astype(float))
            return part

        return json.dumps(json.loads(contents, object_hook=array), ensure_ascii=False)

    text = re.sub(r'<script type="text/plain" id="(\w+)">([^<]*)', opened, text)
    text = re.sub(r"base64,[\w+/=]+", "", text)
    return text, np.concatenate([*arrays, np.array(re.findall(r"\d+\.\d+", text), dtype=float)])


def has_any(numbers, values):
    return bool(np.isin(values, numbers).any())


def leaks(output, names=True):
    """What it holds of `staff` beyond QUERY's features and rows. A report may give the `names` in QUERY."""
    (text, numbers), table = unpacked(output), staff()
    words = ["Pseudonym", "Jainism", "Shinto", "Isolation", "faith"]
    words += ["Quarantined", "salary", "bonus", "cohort", "Zebra", str(LIMIT)] if names else []
    values = {
        "salaries": table.salary,
        "bonuses": table.salary * 0.0731,
        **{f"unused rows of {name}": table[name][60:] for name in "xz"},
    }
    return [word for word in words if word in text] + [key for key in values if has_any(numbers, values[key])]
