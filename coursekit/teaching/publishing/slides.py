"""A reveal.js deck of each lesson, from the slides that its cells' metadata hold."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from coursekit.checking import bank
from coursekit.checking.questions.problem import answered_singly
from coursekit.errors import CoursekitError
from coursekit.syllabus import following
from coursekit.teaching.publishing import web

_REVEAL = (
    "reveal.js@5.2.1",
    "LICENSE",
    "dist/reveal.js",
    "dist/reveal.css",
    "plugin/notes/notes.js",
)
_INSERT = re.compile(r"^\{(code )?([\w-]+)(?: (\d+))?\}$", re.M)


@dataclass
class Slide:
    """One idea: its HTML, and what the speaker should know."""

    heading: str
    starts: float
    minutes: float
    notes: list[str]
    body: list[str] = field(default_factory=list)
    misconceptions: list[str] = field(default_factory=list)
    figure: str = ""
    is_authored: bool = False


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
    markdown = re.sub(r"\[([^\]]*)\]\([^)\s:]+\.ipynb[^)]*\)", r"\1", markdown)
    return str(_parser().render(re.sub(r"""([("'])\.\./(images|data)/""", r"\1\2/", markdown)))


def _misconceptions(lesson: str, section: str) -> Iterator[str]:
    """Yield what the bank says to students who go wrong on this section."""
    questions = bank.questions_of(lesson) if lesson in bank.names() else ()
    for question in (part for whole in questions for part in answered_singly(whole)):
        for mistake in question.mistakes:
            if (mistake.section or question.section) == section:
                yield f"{mistake.id.replace('-', ' ')} (in {question.id}): {mistake.message}"


def slides_of(name: str, notebook: Any, site: Path) -> list[Slide]:
    """Return a lesson's slides. Its figures and recordings are written under `site`."""
    if any("slides" in cell.metadata.get("slideshow", {}) for cell in notebook.cells):
        return _authored(name, notebook, site)
    return _cut_from_prose(name, notebook, site)


def _authored(name: str, notebook: Any, site: Path) -> list[Slide]:
    """Return the slides that docs/authoring.md describes. The lesson's prose becomes their notes."""

    def place_of(tag: str) -> int:
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code" and tag in cell.metadata.get("tags", ()):
                return index
        raise CoursekitError(f"A slide of {name} shows {tag!r}, but no code cell has that tag.")

    def outputs(tag: str, number: str | None) -> list[str]:
        found = web.shown_outputs(notebook, place_of(tag), site / "outputs", "outputs")
        return found[int(number) - 1 : int(number)] if number else found

    def figure(tag: str, number: str | None = None) -> str:
        """Return a cell's first picture, and not what it prints beside that."""
        found = outputs(tag, number)
        return next((each for each in found if 'class="ck-figure' in each), "\n\n".join(found))

    def inserted(found: re.Match[str]) -> str:
        if found[1]:
            return web.fenced(notebook.cells[place_of(found[2])].source)
        return "\n\n".join(outputs(found[2], found[3]))

    section, told, starts, slides = "", set(), 0.0, list[Slide]()
    for cell in notebook.cells:
        is_prose = cell.cell_type == "markdown"
        section = found[1] if is_prose and (found := re.match(r"#+ (.+)", cell.source)) else section
        for given in cell.metadata.get("slideshow", {}).get("slides", ()):
            text = _INSERT.sub(inserted, given.get("text", ""))
            notes = [_html(given.get("notes", ""))]
            slide = Slide(
                given["headline"], starts, given.get("minutes", 0), notes, is_authored=True
            )
            slide.body = [_html(f"## {slide.heading}"), _html(text)]
            if given.get("figure"):
                slide.figure = _html(figure(*given["figure"].split()))
            slide.misconceptions = (
                [] if section in told else list(_misconceptions(name, section))[:4]
            )
            told.add(section)
            starts += slide.minutes
            slides.append(slide)
        if is_prose and slides:
            slides[-1].notes.append(_html(re.sub(r"^#+ .+", "", cell.source)))
    return slides


def _cut_from_prose(name: str, notebook: Any, site: Path) -> list[Slide]:
    """Return the slides of a notebook that has none of its own, as its `slide_type` marks cut it."""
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
            place.append(_html(web.prose_of(cell)))
        else:
            code = [web.fenced(cell.source)] if "show-code" in cell.metadata.get("tags", ()) else []
            outputs = web.shown_outputs(notebook, index, site / "outputs", "outputs")
            place.extend(map(_html, code + outputs))
    return slides


def build_slides(source: Path, out: Path) -> None:
    """Build a deck for each lesson under `source`, and a page that lists them."""
    web.require("pygments")
    lessons = web.lessons_in(source)
    with web.staged(out, "slides") as site, following(source):
        web.add_own_files(source, site)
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
