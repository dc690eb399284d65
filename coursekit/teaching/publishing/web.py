"""What the book and the slides share: notebook outputs as Markdown, and the files they need."""

import ast
import json
import re
import shutil
import subprocess
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from hashlib import sha256
from html import escape
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import matplotlib
from jinja2 import Environment, PackageLoader, StrictUndefined

from coursekit.errors import CoursekitError
from coursekit.explorers.browser import web_source
from coursekit.explorers.explorer import STILL_OF
from coursekit.explorers.recording import record
from coursekit.syllabus import FILE, Syllabus, stems
from coursekit.teaching.publishing.notebooks import read
from coursekit.workspace import course_files

TEMPLATES = Path(__file__).with_name("web_files")
PAGES = Environment(
    loader=PackageLoader(__package__, TEMPLATES.name), autoescape=True, undefined=StrictUndefined
)
KATEX = (
    "katex@0.16.22",
    "LICENSE",
    "dist/katex.min.js",
    "dist/katex.min.css",
    "dist/fonts/*.woff2",
)
_MANIFEST = ".built.json"


def require(*modules: str) -> None:
    """Say what to install, if a tool for publishing is missing."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise CoursekitError(
            f"This needs {', '.join(missing)}. In the workbook's folder, run "
            '`uv sync --extra publish`, or `pip install ".[publish]"`.'
        )
    if not shutil.which("npm"):
        raise CoursekitError(
            "This needs npm, to fetch its JavaScript. Install Node.js, which has it."
        )


def lessons_in(source: Path) -> dict[str, Any]:
    """Return the lessons' notebooks by name: those of a course, or else those in the folder."""
    course = Syllabus.of(source)
    names = course.lessons if course.is_course else stems(source / "notebooks", ".ipynb")
    paths = {name: course.find(f"notebooks/{name}.ipynb") for name in names}
    found = {
        name: read(path)
        for name, path in paths.items()
        if path.exists()
        and (course.is_course or re.match(r"\d\d-", name) or name in course.lessons)
    }
    if not found:
        raise CoursekitError(f"There are no lessons in {source / 'notebooks'}.")
    return found


def title_of(notebook: Any) -> str:
    """Return a notebook's first heading."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return next(iter(re.findall(r"^# (.+)", prose, re.M)), "Untitled")


@contextmanager
def staged(out: Path, kind: str) -> Iterator[Path]:
    """Yield a folder to build in. It then replaces an earlier build of its kind, and nothing else."""

    def digest(path: Path) -> str:
        return sha256(path.read_bytes()).hexdigest()

    try:
        built = dict(json.loads((out / _MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        built = {}
    if built and (there := "book" if "glossary.html" in built else "slides") != kind:
        raise CoursekitError(f"{out} holds the {there}. Choose another --out for the {kind}.")

    def guard(names: Iterable[str]) -> None:
        for name in names:
            if (path := out / name).exists() and (path.is_dir() or digest(path) != built.get(name)):
                raise CoursekitError(
                    f"{path} is not as a build left it. Move it away, or choose another --out."
                )

    guard(["index.html", *built])
    with TemporaryDirectory() as folder:
        yield (site := Path(folder))
        made = {p.relative_to(site).as_posix(): digest(p) for p in site.rglob("*") if p.is_file()}
        guard(made.keys() - built.keys())
        for name in built.keys() - made.keys():
            if out.resolve() in (out / name).resolve().parents:
                (out / name).unlink(missing_ok=True)
        for name in made:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(site / name, out / name)
        (out / _MANIFEST).write_text(json.dumps({"format": 1, "files": made}), "utf-8")


def install(folder: Path, package: str, *patterns: str) -> None:
    """Fetch an npm package, and copy some of its files into `folder`."""
    name = package.partition("@")[0]
    with TemporaryDirectory() as scratch:
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
        command = [shutil.which("npm") or "npm", "install", *flags, "--prefix", scratch, package]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            raise CoursekitError(
                f"npm could not fetch {package}; the first build needs a network.\n{done.stderr[:400]}"
            )
        root = Path(scratch, "node_modules", name)
        for path in (path for pattern in patterns for path in root.glob(pattern)):
            target = folder / name / path.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def add_player(folder: Path) -> None:
    """Write the player's script and style sheet."""
    script = web_source("elements.js", "paint.js", "player.js", "recorded.js")
    (folder / "player.js").write_text(f"(() => {{\n{script}\n}})();\n", "utf-8")
    (folder / "player.css").write_text(web_source("player.css", "recorded.css"), "utf-8")


@cache
def _recording(earlier: tuple[str, ...], source: str) -> str:
    """Return the runs of the explorer that a cell shows."""

    def value(*cells: str) -> Any:
        names: dict[str, Any] = {}
        *body, last = ast.parse(re.sub(r"(?m)^[%!].*", "", "\n".join(cells))).body
        exec(compile(ast.Module(body, []), "<lesson>", "exec"), names)
        return eval(ast.unparse(last), names)

    matplotlib.use("agg")
    try:
        with redirect_stdout(StringIO()), matplotlib.rc_context():
            try:
                explorer = value("import coursekit as ck", source)
            except NameError:  # it builds on the cells above it, so those must run too
                explorer = value(*earlier, source)
            recorded = json.dumps(record(explorer), separators=(",", ":"))
    except Exception as error:
        raise CoursekitError(f"Cannot record the explorer in {source[:60]!r}: {error!r}") from None
    explorer.close()
    return recorded


def add_own_files(source: Path, *folders: Path) -> None:
    """Copy a course's images and data to where its pages look for them."""
    for name, path in course_files(Syllabus.of(source)).items() if (source / FILE).exists() else ():
        for folder in folders if not name.endswith((".ipynb", ".py", FILE)) else ():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)


def prose_of(cell: Any) -> str:
    """Return a text cell's Markdown, with the pictures that were pasted into it."""

    def pasted(found: re.Match[str]) -> str:
        bundle = cell.get("attachments", {}).get(unquote(found[2]), {})
        sources = [f"data:{kind};base64,{data}" for kind, data in bundle.items()]
        return f'<img src="{escape(sources[0])}" alt="{escape(found[1])}">' if sources else found[1]

    return re.sub(r"!\[([^\]]*)\]\(attachment:([^)]+)\)", pasted, cell.source)


def shown_outputs(notebook: Any, index: int, folder: Path, way_there: str) -> list[str]:
    """Return a code cell's outputs as Markdown. Files go to `folder`, reached by `way_there`."""

    def keep(content: bytes, suffix: str) -> str:
        name = sha256(content).hexdigest()[:16] + suffix
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        return f"{way_there}/{name}"

    cell, parts = notebook.cells[index], []
    for output in cell.outputs:
        data = output.get("data", {})
        plain = data.get("text/plain", output.get("text", output.get("evalue", "")))
        is_live = "application/vnd.jupyter.widget-view+json" in data and plain.startswith(
            "<explorer"
        )
        if "image/png" in data or is_live:
            html = "<p>This explorer plays on screen.</p>"
            if not is_live:
                width = output.metadata.get("image/png", {}).get("width", "")
                address = keep(b64decode(data["image/png"]), ".png")
                html = (
                    f'<img src="{address}" width="{width}" alt="{escape(" ".join(plain.split()))}">'
                )
            if is_live or plain.startswith(STILL_OF):
                above = tuple(c.source for c in notebook.cells[:index] if c.cell_type == "code")
                script = keep(f"playRecorded({_recording(above, cell.source)});".encode(), ".js")
                html += f'<script defer src="{script}"></script>'
            parts.append(f'<div class="ck-figure">{html}</div>')
        elif "text/markdown" in data:
            parts.append(data["text/markdown"])
        elif "text/latex" in data:
            bare = data["text/latex"].strip().strip("$")
            parts.append(data["text/latex"] if "$" in bare else f"$${bare}$$")
        elif plain.strip():
            parts.append(f'<pre class="ck-printed">{escape(plain.rstrip())}</pre>')
    return parts


def fenced(code: str) -> str:
    """Return Python code as Markdown."""
    return f"````python\n{code}\n````"
