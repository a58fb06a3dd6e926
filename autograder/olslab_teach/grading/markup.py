"""Text as HTML in which nothing can run or load."""

import html
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.texmath import texmath_plugin

# The attributes that lay a formula out. Others, such as `href` and `style`, can load things.
_LAYOUT = {
    *("accent", "accentunder", "columnalign", "display", "displaystyle", "fence", "form"),
    *("linethickness", "lspace", "mathvariant", "maxsize", "minsize", "rspace", "scriptlevel"),
    *("stretchy", "width"),
}


def inert_html(markdown: str) -> str:
    """A learner's Markdown without its raw HTML, links and images, which all stay as text."""
    return str(_LEARNERS.render(markdown))


def teachers_html(markdown: str) -> str:
    """A marker's or the course's Markdown, with its links, and its mathematics as MathML."""
    return str(_TEACHERS.render(markdown))


def inert_markdown(markdown: str) -> str:
    return inert_block(inert_html(markdown))


def inert_block(body: str) -> str:
    """HTML as one line, which a notebook's Markdown and MathJax leave alone."""
    body = body.replace("\n", "&#10;").replace("$", "&#36;").replace("\\", "&#92;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _formula(_: Any, tokens: Any, place: int, *__: Any) -> str:
    tex, inline = tokens[place].content.strip(), tokens[place].type == "math_inline"
    try:
        formula = convert_to_element(tex, display="inline" if inline else "block")
    except Exception:  # The converter has a class of error for each way that TeX can be wrong.
        return f"<code>{html.escape(tex)}</code>"
    for element in formula.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {name: own for name, own in element.attrib.items() if name in _LAYOUT}
    formula.set("alttext", tex)
    return ElementTree.tostring(formula, encoding="unicode", method="html")


_LEARNERS = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_TEACHERS = (
    MarkdownIt("js-default", {"breaks": True})
    .disable("image")
    .use(texmath_plugin, delimiters="brackets")
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)
for _kind in ("inline", "inline_double", "block", "block_label", "block_eqno"):
    _TEACHERS.add_render_rule(f"math_{_kind}", _formula)
