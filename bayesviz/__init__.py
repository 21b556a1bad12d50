"""See why the Gaussian Bayes classifier decides as it does. docs/reference.md lists the public names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayesviz.core import InputError
    from bayesviz.notebook.outputs import report, show

__all__ = ["InputError", "report", "show"]
_HOMES = {"InputError": "core", "report": "notebook.outputs", "show": "notebook.outputs"}


def __getattr__(name: str) -> Any:
    """Each is imported when it is first used, so that `bayesviz.core` needs numpy alone."""
    if name == "sklearn":
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
