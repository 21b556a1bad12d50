"""LaTeX as MathML, which browsers draw without a script."""

import html
import re
from contextlib import suppress
from xml.etree.ElementTree import Element, fromstring

from latex2mathml.converter import convert_to_element
from math_core import LatexError, LatexToMathML

from bayesviz.core import InputError

_CONVERTER = LatexToMathML(
    macros={"mbox": r"\text{#1}", "pmb": r"\boldsymbol{#1}"}, allow_unreliable_rendering=True
)
_MOST_CHARACTERS = 2000  # that it is given: far deeper nesting would overflow its stack

# LaTeX can ask for links, classes and styles, so only the attributes that lay a formula out are kept.
_LAYOUT = re.compile(
    r"display(style)?|math(variant|size|color)|stretchy|symmetric|fence|form|separator|accent(under)?"
    r"|movablelimits|largeop|[lr]space|(min|max)size|linethickness|width|height|depth|scriptlevel|notation"
    r"|(row|column)(align|spacing)"
)
_LAYOUT_STYLE = re.compile(r"((text-align|justify-items|padding[a-z-]*|border[a-z-]*|color):[\w .#%]+;? ?)+")
_REPLACEMENTS = {
    "&ApplyFunction;": "\u2061",  # XML does not know this entity
    # The marks of \overline and \vec have no width, so Chromium would draw them beside the letter.
    "\u0332": "‾",
    ">\u20d7<": ' mathsize="60%">→<',
}
_CHILDREN = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}
_JOINTS, _OPENING, _CLOSING = set("=+−<>≤≥≈∝"), set("([{"), set(")]}")


def as_mathml(latex: str, inline: bool) -> str:
    """One <math> element for each term, since browsers do not wrap a formula."""
    try:
        terms = ["".join(map(_written, term)) for term in _terms(_converted(latex, inline))]
    except Exception:  # the errors of latex2mathml have no base class of their own
        raise InputError("lesson_formula", text=latex[:80]) from None
    if inline:  # a line must not end in the lone left side of an equation
        terms[:2] = ["".join(terms[:2])]
    return "<wbr>".join(f'<math displaystyle="{str(not inline).lower()}">{term}</math>' for term in terms)


def _converted(latex: str, inline: bool) -> Element:
    """math-core sets formulas as LaTeX does. Format 1 also allows what only latex2mathml reads."""
    if len(latex) <= _MOST_CHARACTERS:
        with suppress(LatexError):
            aligned = latex.replace("{split}", "{aligned}")
            mathml = _CONVERTER.convert_with_local_state(aligned, displaystyle=not inline)
            for old, new in _REPLACEMENTS.items():
                mathml = mathml.replace(old, new)
            return fromstring(mathml)
    return convert_to_element(latex, display="inline" if inline else "block")[0]


def _terms(row: Element) -> list[list[Element]]:
    """The formula, cut before each sign that stands between two terms."""
    terms: list[list[Element]] = [[]]
    depth, last = 0, "="
    for part in row:
        sign = html.unescape(next(leaf for leaf in part.iter() if not len(leaf)).text or "")
        if part.tag == "mo" and sign in _JOINTS and last not in _JOINTS and not depth:
            part.set("form", "infix")
            terms.append([])
        if part.tag != "mrow":
            depth += (sign in _OPENING) - (sign in _CLOSING)
        terms[-1].append(part)
        last = sign
    return terms


def _written(element: Element) -> str:
    text = html.unescape(element.text or "")
    unknown_command = element.tag == "mi" and re.match(r"\\[a-zA-Z]", text)
    if unknown_command or len(element) != _CHILDREN.get(element.tag, len(element)):
        raise ValueError(text)
    attributes = "".join(
        f' {name}="{html.escape(value)}"'
        for name, value in element.items()
        if _LAYOUT.fullmatch(name) or (name == "style" and _LAYOUT_STYLE.fullmatch(value))
    )
    return f"<{element.tag}{attributes}>{html.escape(text)}{''.join(map(_written, element))}</{element.tag}>"
