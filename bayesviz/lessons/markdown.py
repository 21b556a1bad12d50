"""A lesson's Markdown as HTML that is safe to show: with formulas, but no HTML of its own and no pictures."""

import html
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayesviz.core import InputError
from bayesviz.lessons.facts import FACTS
from bayesviz.lessons.quoting import BRACES, Quote, filled
from bayesviz.render.numbers import split_at_terms

# LaTeX can ask for links, classes and styles, so only these attributes, which lay a formula out, are kept.
_LAYOUT = re.compile(
    r"display(style)?|math(variant|size|color)|stretchy|fence|form|separator|accent(under)?|movablelimits|largeop"
    r"|[lr]space|(min|max)size|linethickness|width|height|depth|scriptlevel|(row|column)(align|spacing)"
)
_CHILDREN = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}
# A group in braces is a quote, and not LaTeX's, if it has keys or a format, or is no command's argument.
_NAME = rf"(?:before\.|after\.)?(?:{'|'.join(FACTS)})"
_QUOTED = re.compile(rf"\{{{_NAME}[\[:][^{{}}]*\}}|(?<![\w^}}])\{{{_NAME}\}}")
_JOINTS, _OPENING, _CLOSING = set("=+−<>≤≥≈∝"), set("([{"), set(")]}")


def as_html(text: str, write: Callable[[Quote], str]) -> str:
    """Numbers are filled in once the text is parsed, so a name from a table is never read as Markdown."""
    rendered: str = _parser().render(text, {"write": write})
    return rendered


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.inline.ruler.before("emphasis", "quote", _quote)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _formula)
    parser.add_render_rule("text", _text)
    parser.add_render_rule("image", _refuse_image)
    parser.add_render_rule("link_open", _link)
    return parser


def _quote(state: StateInline, silent: bool) -> bool:
    if not (found := BRACES.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += filled(found[0], state.env["write"])
    state.pos = found.end()
    return True


def _text(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    pieces = map(html.escape, split_at_terms(tokens[at].content))
    return "".join(
        f'<span class="bv-term">{piece}</span>' if i % 2 else piece for i, piece in enumerate(pieces)
    )


def _refuse_image(*_: Any) -> str:
    raise InputError("lesson_image")


def _link(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    return f'<a href="{html.escape(str(tokens[at].attrs["href"]))}" target="_blank" rel="noreferrer">'


def _formula(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    source, inline = tokens[at].content.strip(), tokens[at].type == "math_inline"
    if quoted := _QUOTED.search(source):
        raise InputError("lesson_in_formula", text=quoted[0][:80])
    try:
        (row,) = convert_to_element(source, display="inline" if inline else "block")
        terms = ["".join(map(_written, term)) for term in _terms(row)]
    except Exception:  # the converter's errors have no base class of their own
        raise InputError("lesson_formula", text=source[:80]) from None
    written = "<wbr>".join(f'<math displaystyle="{str(not inline).lower()}">{term}</math>' for term in terms)
    return written if inline else f'<span class="bv-displayed">{written}</span>'


def _terms(row: Element) -> list[list[Element]]:
    """Browsers do not wrap a formula, so it is cut before each sign that stands between two terms."""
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
    kept = (f' {name}="{html.escape(value)}"' for name, value in element.items() if _LAYOUT.fullmatch(name))
    return (
        f"<{element.tag}{''.join(kept)}>{html.escape(text)}{''.join(map(_written, element))}</{element.tag}>"
    )
