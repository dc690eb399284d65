"""A reveal.js deck of each lesson, from its cells' slideshow metadata."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from coursekit.checking import bank
from coursekit.teaching.publishing import web

_REVEAL = (
    "reveal.js@5.2.1",
    "LICENSE",
    "dist/reveal.js",
    "dist/reveal.css",
    "plugin/notes/notes.js",
)


@dataclass
class Slide:
    """One idea: its HTML, and what the speaker should know."""

    heading: str
    starts: float
    minutes: float
    notes: list[str]
    body: list[str] = field(default_factory=list)
    misconceptions: list[str] = field(default_factory=list)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    def coloured(code: str, language: str, _: Any) -> str:
        style = HtmlFormatter(nowrap=True, noclasses=True)
        return str(highlight(code, PythonLexer(), style)) if language == "python" else escape(code)

    parser = MarkdownIt("commonmark", {"highlight": coloured}).enable("table")
    return parser.use(dollarmath_plugin, double_inline=True, allow_labels=False)


def _html(markdown: str) -> str:
    """Render Markdown. A link to a notebook would lead nowhere from a deck, so it goes."""
    return str(_parser().render(re.sub(r"\[([^\]]*)\]\([^)\s:]+\.ipynb[^)]*\)", r"\1", markdown)))


def _misconceptions(lesson: str, section: str) -> Iterator[str]:
    """Yield what the bank says to students who go wrong on this section."""
    for question in bank.questions_of(lesson) if lesson in bank.names() else ():
        for mistake in question.mistakes:
            if (mistake.section or question.section) == section:
                yield f"{mistake.id.replace('-', ' ')} (in {question.id}): {mistake.message}"


def slides_of(name: str, notebook: Any, site: Path) -> list[Slide]:
    """Return a lesson's slides. Its figures and recordings are written under `site`."""
    slides: list[Slide] = []
    heading = ""
    for index, cell in enumerate(notebook.cells):
        setting = cell.metadata.get("slideshow", {})
        kind = setting.get("slide_type")
        own = re.match(r"#+ (.+)", cell.source) if cell.cell_type == "markdown" else None
        if kind == "skip" or cell.cell_type == "raw":
            continue
        heading = own[1] if own else heading
        if kind in ("slide", "subslide") or not slides or (own and kind != "notes"):
            starts = slides[-1].starts + slides[-1].minutes if slides else 0
            notes = [f"<p>{escape(setting['notes'])}</p>"] if setting.get("notes") else []
            slides.append(Slide(heading, starts, setting.get("minutes", 0), notes))
            slides[-1].misconceptions = list(_misconceptions(name, heading))[:4] if own else []
            slides[-1].body += [] if own else [_html(f"## {heading}")]
        place = slides[-1].notes if kind == "notes" else slides[-1].body
        if cell.cell_type == "markdown":
            place.append(_html(cell.source))
        else:
            code = [web.fenced(cell.source)] if "show-code" in cell.metadata.get("tags", ()) else []
            outputs = web.shown_outputs(notebook, index, site / "outputs", "outputs")
            place.extend(map(_html, code + outputs))
    return slides


def build_slides(source: Path, out: Path) -> None:
    """Build a deck for each lesson under `source`, and a page that lists them."""
    web.require("markdown_it", "mdit_py_plugins", "pygments")
    lessons = web.lessons_in(source)
    with web.staged(out) as site:
        for package in (web.KATEX, _REVEAL):
            web.install(site / "static", *package)
        web.add_player(site / "static")
        for name in ("deck.css", "deck.js", "maths.js"):
            shutil.copyfile(web.TEMPLATES / name, site / "static" / name)
        titles = {name: web.title_of(notebook) for name, notebook in lessons.items()}
        for name, notebook in lessons.items():
            slides = slides_of(name, notebook, site)
            deck = web.PAGES.get_template("deck.html").render(title=titles[name], slides=slides)
            (site / f"{name}.html").write_text(deck, "utf-8")
        (site / "index.html").write_text(
            web.PAGES.get_template("decks.html").render(titles=titles), "utf-8"
        )
