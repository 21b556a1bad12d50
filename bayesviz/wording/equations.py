"""A boundary written out for people, as a lesson quotes it. chart/js/equations.js does the same."""

import itertools
import re

from bayesviz.geometry.boundary import Boundary
from bayesviz.wording.numbers import number

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TERM = re.compile(
    r"([Pp]\([^()]*\)|(?:[−+=] ?)?\d[\d.]*(?: × 10[⁻⁰¹²³⁴-⁹]+)?(?: (?:x[₁-₉]²?)+|(?= [−+=])|$))"
)


def split_at_terms(text: str) -> list[str]:
    """Every second piece is a term, such as P(a | b) or − 1.5 x₁², inside which a line must not break."""
    return _TERM.split(text)


def variable(index: int) -> str:
    return "x" + str(index + 1).translate(_SUBSCRIPTS)


def equation(g: Boundary) -> str:
    """Solved for the last variable where textbooks do so (threshold, line, parabola); else "... = 0"."""
    d = len(g.linear)
    if d <= 2 and g.linear[-1] and not g.quadratic[-1].any():
        squares, _, linear, constant = _terms(g)
        solved = [(-factor / g.linear[-1], name) for factor, name in constant + linear[:-1] + squares]
        return f"{variable(d - 1)} = {weighted_sum(solved, g.digits)}"
    return f"{polynomial(g)} = 0"


def polynomial(g: Boundary) -> str:
    return weighted_sum([term for terms in _terms(g) for term in terms], g.digits)


def _terms(g: Boundary) -> list[list[tuple[float, str]]]:
    """The squares, the products, the linear terms and the constant."""
    each, pairs = range(len(g.linear)), itertools.combinations(range(len(g.linear)), 2)
    return [
        [(float(g.quadratic[i, i]), variable(i) + "²") for i in each],
        [(2 * float(g.quadratic[i, j]), variable(i) + variable(j)) for i, j in pairs],
        [(float(g.linear[i]), variable(i)) for i in each],
        [(g.constant, "")],
    ]


def weighted_sum(terms: list[tuple[float, str]], digits: int = 10) -> str:
    written = [f"{'−' if f < 0 else '+'} {number(abs(f), digits)} {name}".strip() for f, name in terms if f]
    text = " ".join(written).removeprefix("+ ")
    return "−" + text[2:] if text.startswith("− ") else text or "0"
