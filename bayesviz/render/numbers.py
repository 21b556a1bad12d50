"""Numbers and equations as people read them. chart/js/format.js and equations.js do the same."""

import itertools
import math
import re
import sys

from bayesviz.geometry.boundary import NEGLIGIBLE, Boundary

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TERM = re.compile(
    r"([Pp]\([^()]*\)|(?:[−+=] ?)?\d[\d.]*(?: × 10[⁻⁰¹²³⁴-⁹]+)?(?: (?:x[₁-₉]²?)+|(?= [−+=])|$))"
)


def fraction(correct: int, rows: int) -> str:
    return f"{correct}/{rows}"


def half_up(value: float) -> float:
    """Move a tie up slightly, so that 81.25 rounds to 81.3, as it does by hand."""
    return value * (1 + 1e-12)


def percent(share: float) -> str:
    """One decimal, but never 100.0% or 0.0% for a share that is not quite that."""
    if share != share:
        return "–"
    if share < 1 and half_up(share) >= 0.9995:
        return ">99.9%"
    return "<0.1%" if 0 < half_up(share) < 0.0005 else f"{half_up(share):.1%}"


def number(value: float, digits: int = 4, zeros: bool = False) -> str:
    """To significant digits, with a power of ten where that is shorter. `zeros` keeps trailing ones."""
    value = half_up(value)
    text = f"{value:.0f}" if 10**digits - 0.5 <= abs(value) < 1e11 else f"{value:{'#' * zeros}.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    power = f" × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}" if exponent else ""
    return mantissa.removesuffix(".").replace("-", "−") + power


def decimals(value: float) -> str:
    """For numbers of ordinary size, such as correlations."""
    return f"{round(half_up(value), 3) + 0.0:.3f}".replace("-", "−") if abs(value) < 1e9 else number(value)


def probability(value: float) -> str:
    """Three decimals, but never 1.000 or 0.000 for a value that is not quite that."""
    return ">0.999" if 0.9995 <= value < 1 else "<0.001" if 0 < value < 0.0005 else f"{half_up(value):.3f}"


def p_value(p: float) -> str:
    """A p-value of 0 only means that it is too small for a float."""
    return probability(max(p, sys.float_info.min))


def p_is(p: float) -> str:
    text = p_value(p)
    return f"p = {text}" if text[0].isdigit() else f"p {text[0]} {text[1:]}"


def split_at_terms(text: str) -> list[str]:
    """Every second piece is a term, such as P(a | b) or − 1.5 x₁², inside which a line must not break."""
    return _TERM.split(text)


def variable(index: int) -> str:
    return "x" + str(index + 1).translate(_SUBSCRIPTS)


def equation(g: Boundary) -> str:
    """As textbooks print it: a circle around its centre, a line or a parabola solved, or else "... = 0"."""
    if circle := _circle(g):
        return circle
    d = len(g.linear)
    if d <= 2 and g.linear[-1] and not g.quadratic[-1].any():
        squares, _, linear, constant = _terms(g)
        solved = [(-factor / g.linear[-1], name) for factor, name in constant + linear[:-1] + squares]
        return f"{variable(d - 1)} = {weighted_sum(solved, g.digits)}"
    return f"{polynomial(g)} = 0"


def _circle(g: Boundary) -> str | None:
    a = float(g.quadratic[0, 0])
    if len(g.linear) != 2 or g.quadratic[0, 1] or not abs(a - g.quadratic[1, 1]) < NEGLIGIBLE * abs(a):
        return None
    centre = -g.linear / (2 * a)
    if (squared := centre @ centre - g.constant / a) <= 0:
        return None
    # A large circle, or one far from 0, needs more digits to pass through the same places.
    radius = math.sqrt(squared)
    size = abs(2 * a) * radius * max(radius, *abs(centre))
    digits = min(4 + max(0, math.floor(math.log10(size)) - 1), 15)
    sums = (weighted_sum([(1, variable(i)), (-each, "")], digits) for i, each in enumerate(centre))
    x, y, r = (f"({each})²" if " " in each else f"{each}²" for each in (*sums, number(radius, digits)))
    return f"{x} + {y} = {r}"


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
    text = " ".join(written).replace(" 1 x", " x").removeprefix("+ ")
    return "−" + text[2:] if text.startswith("− ") else text or "0"
