"""Markdown and LaTeX as HTML that needs no script, no font and no network."""

from functools import lru_cache
from html import unescape
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

# LaTeX can ask for a link or a style, and a student's answer is among what is typeset.
_KEPT = {"display", "displaystyle", "stretchy", "fence", "form", "accent", "width", "mathvariant"}
_KEPT |= {"linethickness", "columnalign", "minsize", "maxsize", "lspace", "rspace"}


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> Markup:
    """Return a formula as MathML, or as its own text if it cannot be converted."""
    try:
        root = convert_to_element(latex[:5000], display="block" if display else "inline")
    except Exception:  # the converter has an exception for each way in which LaTeX can be faulty
        return Markup("<code>{}</code>").format(latex)
    for node in root.iter():
        node.attrib = {name: value for name, value in node.attrib.items() if name in _KEPT}
        node.text = node.text and unescape(node.text)
        if node.tag == "mo" and node.text in tuple("()[]|") and "fence" not in node.attrib:
            node.set("stretchy", "false")  # as in LaTeX, only \left and \right grow
    return Markup(ElementTree.tostring(root, "unicode", short_empty_elements=False))


def _formula(latex: str, options: dict[str, Any]) -> str:
    return str(mathml(latex, options["display_mode"]))


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)


@lru_cache(maxsize=1024)
def html_of(markdown: str) -> Markup:
    """Return an author's Markdown, with maths between dollars, as HTML."""
    return Markup(_MARKDOWN.render(markdown))
