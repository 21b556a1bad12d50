"""Refusing a name that is not known, with the nearest that is."""

from collections.abc import Iterable
from difflib import get_close_matches

from bayesviz.core import InputError


def nearest(name: str, known: Iterable[str]) -> str:
    return get_close_matches(name, list(known), n=1, cutoff=0)[0]


def check_name(kind: str, name: str, known: Iterable[str]) -> None:
    """`kind` completes the error's code."""
    if name not in (known := list(known)):
        raise InputError(f"lesson_{kind}", name=name[:60], nearest=nearest(name, known))
