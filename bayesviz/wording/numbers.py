"""Numbers as people read them."""

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fraction(correct: int, rows: int) -> str:
    return f"{correct}/{rows}"


def half_up(value: float) -> float:
    """Nudged off a tie, so that 81.25 rounds to 81.3 as it does by hand. chart/js/format.js does the same."""
    return value * (1 + 1e-12)


def percent(share: float) -> str:
    """One decimal, but never 100.0% or 0.0% for a share that is not quite that."""
    if share != share:
        return "–"
    if share < 1 and half_up(share) >= 0.9995:
        return ">99.9%"
    return "<0.1%" if 0 < half_up(share) < 0.0005 else f"{half_up(share):.1%}"


def precise_percent(share: float) -> str:
    """Three significant digits, however small the share is."""
    return percent(share) if 0.999 < share < 1 else f"{number(100 * share, 3)}%"


def number(value: float, digits: int = 4, zeros: bool = False) -> str:
    """To significant digits, with a power of ten where that is shorter. `zeros` keeps trailing ones."""
    value = half_up(value)
    text = f"{value:.0f}" if 10**digits - 0.5 <= abs(value) < 1e11 else f"{value:{'#' * zeros}.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    power = f" × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}" if exponent else ""
    return mantissa.removesuffix(".").replace("-", "−") + power


def probability(value: float) -> str:
    """Three decimals, but never 1.000 or 0.000 for a value that is not quite that."""
    return ">0.999" if 0.9995 <= value < 1 else "<0.001" if 0 < value < 0.0005 else f"{half_up(value):.3f}"
