"""Write the Python records as TypeScript types, against which the scripts' JSDoc is checked.

After changing a record, run: python -m tests.chart.typescript
"""

from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

from bayesviz.chart import records as of_chart
from bayesviz.chart.assets import SCRIPTS
from bayesviz.export import records as of_export
from bayesviz.render import theme

DECLARATIONS = SCRIPTS / "records.d.ts"
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}


def spelled(hint):
    origin, parts = get_origin(hint), [spelled(part) for part in get_args(hint)]
    if origin in (Union, UnionType):
        return " | ".join(parts)
    if origin in (list, Sequence):
        return f"({parts[0]})[]" if "|" in parts[0] else f"{parts[0]}[]"
    if origin is tuple:
        return f"[{', '.join(parts)}]"
    if origin is dict:
        return f"Record<{', '.join(parts)}>"
    return hint.__name__ if is_typeddict(hint) else PLAIN[hint]


def declarations():
    found = (each for module in (theme, of_chart, of_export) for each in vars(module).values())
    lines = ["// Written by tests/chart/typescript.py. See chart/records.py and export/records.py."]
    for record in dict.fromkeys(filter(is_typeddict, found)):
        hints = get_type_hints(record).items()
        keys = (f"{key}{'?' * (key in record.__optional_keys__)}: {spelled(hint)}" for key, hint in hints)
        lines.append(f"export type {record.__name__} = {{ {'; '.join(keys)} }};")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    DECLARATIONS.write_text(declarations(), "utf-8")
