"""A lesson's Markdown as HTML that is safe to show: with formulas, but no HTML of its own and no pictures."""

import html
import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayesviz.core import InputError
from bayesviz.lessons.facts import FACTS
from bayesviz.lessons.formulas import as_mathml
from bayesviz.lessons.quoting import BRACES, Quote, filled
from bayesviz.render.numbers import split_at_terms

# A group in braces is a quote, and not LaTeX's, if it has keys or a format, or is no command's argument.
_NAME = rf"(?:before\.|after\.)?(?:{'|'.join(FACTS)})"
_QUOTED = re.compile(rf"\{{{_NAME}[\[:][^{{}}]*\}}|(?<![\w^}}])\{{{_NAME}\}}")
_STRAY_BRACE = re.compile(r"\S*[{}]\S*")


def as_html(text: str, write: Callable[[Quote], str]) -> str:
    """Numbers are filled in once the text is parsed, so a name from a table is never read as Markdown."""
    rendered: str = _parser().render(text, {"write": write})
    return rendered


def unindented(text: str) -> str:
    """Without the indentation that only lines a text up in its file, and which Markdown takes for code."""
    if text.lstrip("\n").startswith((" ", "\t")):
        return textwrap.dedent(text)
    quotes_in_code = (token.type == "code_block" and _QUOTED.search(token.content) for token in _tokens(text))
    return inspect.cleandoc(text) if any(quotes_in_code) else text


def unfilled(text: str) -> list[str]:
    """What looks like a quoted number, but would be shown as it is written."""
    found = []
    for token in _tokens(BRACES.sub(lambda braces: "" if braces[0] in ("{{", "}}") else braces[0], text)):
        if token.type == "code_block":
            found += _QUOTED.findall(token.content)
        for child in token.children or ():
            found += _STRAY_BRACE.findall(child.content) if child.type == "text" else []
    return found


def has_formula(text: str) -> bool:
    blocks = _tokens(text) if "$" in text else []
    return any(
        token.type.startswith("math_") for block in blocks for token in (block, *(block.children or ()))
    )


def _tokens(text: str) -> list[Token]:
    """With the quoted numbers left out."""
    return _parser().parse(text, {"write": lambda _: ""})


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
    parser.add_render_rule("table_open", lambda *_: '<div class="bv-scroll"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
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
    written = as_mathml(source, inline)
    return written if inline else f'<span class="bv-displayed bv-scroll">{written}</span>'
