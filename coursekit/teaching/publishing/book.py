"""The web book: Markdown made from the notebooks, built by Sphinx."""

import copy
import json
import re
import shutil
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from importlib import import_module
from io import StringIO
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from coursekit.checking import bank
from coursekit.errors import CoursekitError
from coursekit.explorers.view import plain
from coursekit.syllabus import Syllabus, following, short
from coursekit.teaching.publishing import web
from coursekit.teaching.publishing.notebooks import (
    EXERCISE,
    PART,
    as_text,
    is_solution,
    read,
    worksheet,
)

_LINK = re.compile(r"\[([^\]]*)\]\(([^)#\s:]+)\.ipynb(?:#([^)]*))?\)")


def _anchor(heading: str) -> str:
    from docutils.nodes import make_id

    return str(make_id(heading))


def _folded(summary: str, *parts: str) -> str:
    return "\n\n".join([f"<details><summary>{summary}</summary>", *parts, "</details>"])


class _Book:
    """Writes the pages' Markdown into `pages`, and what they link to into `site`."""

    def __init__(self, source: Path, pages: Path, site: Path, solutions: bool) -> None:
        self._source, self._pages, self._site, self._solutions = source, pages, site, solutions
        self._lessons, self._course = web.lessons_in(source), Syllabus.of(source)
        self._problems: dict[str, Any] = {}  # by the name that a worksheet gives each
        self.texts: dict[str, str] = {}  # each page's words, for the search's excerpts

    def _file(self, name: str) -> Path:
        return self._course.find(name) if self._course.is_course else self._source / name

    def _write(self, name: str, *parts: str) -> None:
        def link(found: re.Match[str]) -> str:
            text, lesson = found[1], found[2].rpartition("/")[2]
            is_sheet = "exercises/" in found[2] or (
                name.startswith("exercises") and "notebooks/" not in found[2]
            )
            if lesson not in self._lessons:
                return text
            target = (
                f"{'../' * name.count('/')}{'exercises' if is_sheet else 'notebooks'}/{lesson}.html"
            )
            return f"[{text}]({target}{'#' + _anchor(found[3]) if found[3] else ''})"

        path = self._pages / f"{name}.md"
        path.parent.mkdir(exist_ok=True)
        prose = [part for part in parts if not part.startswith(("<", "```"))]
        self.texts[name] = plain(
            re.sub(r"\]\([^)]*\)|[\[*#`|]", "", " ".join(" ".join(prose).split()))
        )
        path.write_text(_LINK.sub(link, "\n\n".join(parts)) + "\n", "utf-8")

    def _cell(self, notebook: Any, index: int, code: bool = True) -> list[str]:
        cell = notebook.cells[index]
        if cell.cell_type != "code":
            return [web.prose_of(cell)] if cell.cell_type == "markdown" else []
        outputs = web.shown_outputs(notebook, index, self._site / "outputs", "../outputs")
        return [*([web.fenced(cell.source)] if code else []), *outputs]

    def _download(self, name: str, content: bytes, words: str) -> str:
        """Offer a file. Opened from disk, a page can save only what a script hands to it."""
        (target := self._site / name).parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
        call = f"saveFile({json.dumps(target.name)}, '{b64encode(content).decode()}');"
        target.with_name(f"{target.name}.js").write_text(call, "utf-8")
        return f'<p class="ck-download"><a download href="../{quote(name)}">Download {escape(words)}</a></p>'

    def _notebook(self, name: str, notebook: Any, words: str) -> str:
        notebook = copy.deepcopy(notebook)
        for cell in notebook.cells if not self._solutions else ():
            cell.source = re.sub(
                r" ?The \[solutions notebook\].*?\.ipynb\)[^.]*\.", "", cell.source
            )
            cell.source = re.sub(r"\[([^\]]*)\]\([^)]*solutions/[^)]*\)", r"\1", cell.source)
        return self._download(f"{name}.ipynb", as_text(notebook).encode(), words)

    def _lesson(self, name: str) -> None:
        notebook = self._lessons[name]
        first, *rest = (
            part for i in range(len(notebook.cells)) for part in self._cell(notebook, i)
        )
        link = self._notebook(f"notebooks/{name}", notebook, "this lesson")
        self._write(f"notebooks/{name}", first, link, *rest)

    def _worksheet(self, name: str) -> None:
        notebook = read(self._file(f"exercises/solutions/{name}.ipynb"))
        parts = [notebook.cells[0].source.replace("# Solutions", "# Worksheet", 1)]
        # Made anew, since the one in a workspace may hold somebody's answers.
        blank = worksheet(notebook, f"{name}.ipynb")
        parts.append(
            self._notebook(f"exercises/{name}", blank, "this worksheet, which checks your answers")
        )
        if self._solutions:
            parts.append(self._notebook(f"exercises/solutions/{name}", notebook, "its solutions"))
        places = range(1, len(notebook.cells))
        for is_worked, run in groupby(places, lambda i: is_solution(notebook.cells[i])):
            if not is_worked:
                parts += [part for i in run for part in self._question(notebook, i)]
            elif self._solutions:
                worked = [part for i in run for part in self._cell(notebook, i)]
                parts += [_folded("Solution", *worked)] if worked else []
        self._write(f"exercises/{name}", *parts)

    def _question(self, notebook: Any, index: int) -> list[str]:
        """Return a worksheet's cell that is no part of a solution, with hints and code folded."""
        cell, shown = notebook.cells[index], self._cell(notebook, index, code=False)
        if asked := EXERCISE.search(cell.source):
            question = self._problems[asked[1]] = bank.find(asked[2])[1]
        elif (asked := PART.search(cell.source)) and asked[1] in self._problems:
            question = self._problems[asked[1]].part(asked[2])
        elif cell.cell_type == "code" and not cell.outputs:
            return [_folded("Code", web.fenced(cell.source))]
        else:
            return shown
        files = [
            self._download(f"exercises/{n}", raw, n) for n, raw in question.data_files().items()
        ]
        hints = [_folded(f"Hint {n}", hint) for n, hint in enumerate(question.hints, start=1)]
        return ['<div class="ck-question">', *shown, *files, "</div>", *hints]

    def _sections(self, name: str) -> Iterator[tuple[str, str]]:
        """Yield a lesson's headings, each with its prose."""
        cells = self._lessons[name].cells
        prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        yield from re.findall(r"^#{1,2} ([^\n]+)\n(.*?)(?=^## |\Z)", prose, re.M | re.S)

    def _reference_pages(self) -> None:
        terms: dict[str, tuple[str, str, list[str]]] = {}
        formulas = ["# Formula sheet", "The boxed results and the summary of each lesson."]
        for name, notebook in self._lessons.items():
            formulas.append(f"## {web.title_of(notebook)}")
            for heading, prose in self._sections(name):
                if boxed := [
                    block for block in re.findall(r"\$\$.+?\$\$", prose, re.S) if r"\boxed" in block
                ]:
                    formulas += [f"[{heading}](notebooks/{name}.ipynb#{heading})", *boxed]
                if heading == "Summary":
                    formulas += [
                        block
                        for block in prose.strip().split("\n\n")
                        if re.match(r"1\. |- ", block)
                    ]
                    table = prose.partition("| Term | Meaning |")[2].partition("\n\n")[0]
                    for term, meaning in re.findall(r"^\| (.+?) \| (.+) \|$", table, re.M):
                        # A term that comes back keeps its first meaning, and gains a link.
                        key = re.sub(r"[^a-z]", "", re.sub(r"\$.*?\$", "", term).lower()) or term
                        where = f"[lesson {short(name)}](notebooks/{name}.ipynb#Summary)"
                        terms.setdefault(key, (term, meaning, []))[2].append(where)
        entries = [
            f"**{t}**: {meaning} ({', '.join(links)})"
            for _, (t, meaning, links) in sorted(terms.items())
        ]
        self._write("glossary", "# Glossary", *entries)
        self._write("formulas", *formulas)

    def write(self) -> None:
        """Write every page."""
        names = self._course.lessons if self._course.is_course else self._lessons
        sheets = [n for n in names if self._file(f"exercises/solutions/{n}.ipynb").exists()]
        for name in self._lessons:
            self._lesson(name)
        for name in sheets:
            self._worksheet(name)
        self._reference_pages()
        (self._pages / "api.rst").write_text(_api(), "utf-8")
        contents = {
            "Lessons": [f"notebooks/{name}" for name in self._lessons],
            "Worksheets": [f"exercises/{name}" for name in sheets],
            "Reference": ["glossary", "formulas", "api"],
        }
        trees = [
            "\n".join(["```{toctree}", f":caption: {caption}", ":maxdepth: 1", *names, "```"])
            for caption, names in contents.items()
        ]
        note = (
            "Each explorer here plays runs that were computed beforehand. For all of its sliders, and "
            "to have your answers checked, download a notebook and open it with `coursekit lab`."
        )
        self._write("index", f"# {self._course.title}", note, *trees)


def _api() -> str:
    listed: list[Any] = []  # two packages may export the same class

    def entries(path: str, package: Any) -> Iterator[str]:
        for name in sorted(package.__all__, key=str.lower):
            if (thing := getattr(package, name)) in listed:
                continue
            listed.append(thing)
            if isinstance(thing, type):
                yield f".. autoclass:: {path}.{name}\n   :members:"
            elif callable(thing):
                yield f".. autofunction:: {path}.{name}"

    parts = ["API reference\n============="]
    for package in ("", ".mechanisms", ".checking", ".explorers", ".drawing"):
        path = f"coursekit{package}"
        parts += [f"{path}\n{'-' * 40}", *entries(path, import_module(path))]
    return "\n\n".join(parts) + "\n"


def build_book(source: Path, out: Path, solutions: bool = True) -> list[str]:
    """Build the book from the notebooks under `source`, and return Sphinx's warnings."""
    web.require("sphinx", "myst_parser", "sphinx_book_theme")
    from sphinx.application import Sphinx
    from sphinx.util.docutils import docutils_namespace

    with (
        web.staged(out, "book") as site,
        TemporaryDirectory() as folder,
        following(source) as course,
    ):
        pages, static, warnings = Path(folder), site / "_static", StringIO()
        web.install(static, *web.KATEX)
        web.add_player(static)
        for name in ("book.css", "book.js", "maths.js"):
            shutil.copyfile(web.TEMPLATES / name, static / name)
        web.add_own_files(source, pages, site)
        (book := _Book(source, pages, site, solutions)).write()
        (static / "excerpts.js").write_text(f"addExcerpts({json.dumps(book.texts)});", "utf-8")
        (pages / "conf.py").write_text(
            f"project = html_title = {course.title!r}\n{_SETTINGS}", "utf-8"
        )
        with docutils_namespace():
            builder = Sphinx(
                pages, pages, site, pages / ".trees", "html", status=None, warning=warnings
            )
            builder.build()
        if builder.statuscode:
            raise CoursekitError(f"Sphinx failed:\n{warnings.getvalue()}")
        return warnings.getvalue().replace(f"{pages}", "").splitlines()


_SETTINGS = """
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = myst_all_links_external = True
myst_dmath_allow_labels = myst_update_mathjax = smartquotes = False
mathjax_path = "maths.js"  # KaTeX does the work
default_role = "code"
autodoc_typehints = "none"
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"
html_theme = "sphinx_book_theme"
html_copy_source = html_show_copyright = False
html_show_search_summary = False  # it fetches pages, which fails from disk; book.js does without
exclude_patterns = ["data", "images"]
html_context = {"default_mode": "light"}  # the figures are drawn on white
html_css_files = ["katex/dist/katex.min.css", "player.css", "book.css"]
html_js_files = ["katex/dist/katex.min.js", "player.js", "book.js"]
html_theme_options = {
    "navbar_persistent": [],
    "show_toc_level": 2,
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
}
"""
