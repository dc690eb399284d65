"""The `coursekit` command."""

import os
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from coursekit import workspace
from coursekit.errors import CoursekitError
from coursekit.syllabus import Syllabus, workbook

app = typer.Typer(
    help="A Jupyter workbook on modelling mechanisms.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
)
Folder = Annotated[
    Path | None,
    typer.Argument(
        metavar="[DIR]",
        help=f"Your workspace. By default the one you are in, or else {workspace.DEFAULT.as_posix()}.",
        show_default=False,
    ),
]
AssignmentFile = Annotated[
    Path, typer.Argument(metavar="ASSIGNMENT", help="A TOML file, such as hw1.toml.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Browser = Annotated[bool, typer.Option(help="Open a browser window.")]
Port = Annotated[int | None, typer.Option(help="The port to try first.")]


def _say(line: str, err: bool = False) -> None:
    """Print a line, with nothing in it that a terminal would obey or fail on."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    shown = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in line)
    typer.echo(shown.encode(encoding, "replace").decode(encoding), err=err)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (CoursekitError, OSError) as error:
        _say(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


def _workspace(folder: Path | None) -> Path:
    return (folder or workspace.enclosing(Path.cwd()) or workspace.DEFAULT).expanduser().resolve()


@app.command()
def lab(
    folder: Folder = None,
    browser: Browser = True,
    port: Port = None,
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Do not start JupyterLab.")
    ] = False,
    course: Annotated[
        Path | None,
        typer.Option(
            help="Your lecturer's course, as a folder or a zip. It may also stand for DIR."
        ),
    ] = None,
) -> None:
    """Copy the workbook or a course to a workspace, and open JupyterLab there."""
    if folder and not course and workspace.is_course(folder):
        course, folder = folder, None
    with _plain_errors(), workspace.course_at(course) if course else nullcontext() as chosen:
        root = _workspace(folder or (workspace.home_of(chosen) if chosen else None))
        changes = workspace.populate(root, course=chosen)
        first = Syllabus.of(root).lessons[0]
    _say(f"Workspace: {root} ({len(changes.added)} added, {len(changes.updated)} updated)")
    for name, beside in changes.newer.items():
        _say(f"A newer {name} exists. Yours is kept as it is; the newer one is {beside}.")
    if not copy_only:
        kind = "notebooks" if (root / "notebooks" / f"{first}.ipynb").exists() else "exercises"
        _open_jupyterlab(root, f"{kind}/{first}.ipynb", browser, port)


def _open_jupyterlab(root: Path, notebook: str, browser: bool, port: int | None) -> None:
    command = [
        *(sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", f"--ServerApp.root_dir={root}"),
        f"--LabApp.default_url=/lab/tree/{notebook}",
        # The workbook needs no network, so JupyterLab need not ask for news or extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        *([] if browser else ["--no-browser"]),
        *([] if port is None else [f"--port={port}"]),
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    # Only a file can stop it from asking, over the first lesson, whether the reader wants news.
    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    environment = os.environ | {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, settings))}
    # So that `coursekit` works in JupyterLab's own terminal.
    environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    server = subprocess.Popen(command, cwd=root, env=environment)
    # Ctrl-C reaches JupyterLab too, which asks before it stops; so only wait for it here.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    raise typer.Exit(server.wait())


@app.command()
def progress(folder: Folder = None) -> None:
    """Show what you have solved, what needed hints, and what to do next."""
    from coursekit.checking.progress import progress as report

    with _plain_errors():
        report(_workspace(folder))


@app.command()
def exercises(
    lesson: Annotated[int | None, typer.Option(help="Only this lesson, by number.")] = None,
    level: Annotated[int | None, typer.Option(min=1, max=3, help="Only this difficulty.")] = None,
    bank: Annotated[Path | None, typer.Option(help="List your own bank file instead.")] = None,
) -> None:
    """List the exercises, by lesson and difficulty."""
    from coursekit.teaching.classroom import commands

    with _plain_errors():
        for line in commands.list_exercises(lesson, level, bank):
            _say(line)


@app.command()
def test_bank(bank: Annotated[Path, typer.Argument(help="A file that defines QUESTIONS.")]) -> None:
    """Test your own questions: each reference must pass, and each listed mistake fail."""
    from coursekit.teaching.classroom import commands

    with _plain_errors():
        commands.try_bank(bank, _say)


@app.command()
def assign(assignment: AssignmentFile, out: Out = Path()) -> None:
    """Make the homework notebook to hand out."""
    from coursekit.teaching.classroom import commands

    with _plain_errors():
        commands.assign(assignment, out, _say)


@app.command()
def check(notebook: Annotated[Path, typer.Argument(help="Your saved homework.")]) -> None:
    """Show what the grader will read from your notebook."""
    from coursekit.teaching.classroom.preview import preview

    with _plain_errors():
        preview(notebook, _say)


@app.command()
def grade(
    assignment: AssignmentFile,
    submissions: Annotated[Path, typer.Argument(help="A folder, or a zip from your platform.")],
    out: Out = Path("graded"),
    gradebook: Annotated[
        Path | None, typer.Option(help="Your platform's export, to fill in.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The gradebook's column for the marks.")
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(help="The spreadsheets' encoding, such as cp1250, if names come out wrong."),
    ] = None,
) -> None:
    """Grade a class. Run it again to resume, or after late work and corrections."""
    from coursekit.teaching.classroom import grade_command

    job = grade_command.Job(assignment, submissions, out, gradebook, column, encoding)
    with _plain_errors():
        try:
            grade_command.grade(job, _say)
        except KeyboardInterrupt:
            _say("Stopped. Run the same command again to carry on.", err=True)
            raise typer.Exit(130) from None


@app.command()
def mark(
    graded: Annotated[Path, typer.Argument(help="The folder that `grade` wrote.")] = Path("graded"),
    browser: Browser = True,
    port: Port = None,
) -> None:
    """Open the page on which to mark by hand, in JupyterLab."""
    from coursekit.teaching.classroom.marking_page import notebook_in

    with _plain_errors():
        notebook = notebook_in(graded)
    _open_jupyterlab(graded.resolve(), notebook.name, browser, port)


@app.command()
def paper(
    assignment: AssignmentFile,
    out: Out = Path("paper"),
    versions: Annotated[
        int, typer.Option(min=1, max=50, help="How many, each with its own data.")
    ] = 1,
) -> None:
    """Make an assignment into a sheet or an exam to print, and its answer key."""
    from coursekit.teaching.classroom.commands import sound_assignment
    from coursekit.teaching.paper import write_papers

    with _plain_errors():
        for line in write_papers(sound_assignment(assignment), out, versions):
            _say(line)


@app.command()
def course(
    folder: Annotated[Path, typer.Argument(help="The folder that holds your course.toml.")],
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("course.zip"),
) -> None:
    """Test your own course, make its worksheets, and pack it for your students."""
    from coursekit.teaching.own_course import pack

    with _plain_errors():
        for line in pack(folder, out):
            _say(line)


@app.command()
def gradescope(
    assignment: AssignmentFile,
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("autograder.zip"),
) -> None:
    """Build the autograder zip for Gradescope."""
    from coursekit.teaching.classroom import commands

    with _plain_errors():
        commands.build_autograder(assignment, out, _say)


Source = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Your course, as a folder or a zip; or a workspace."),
]


@contextmanager
def _prepared(source: Path | None) -> Iterator[Path]:
    """Yield the folder to publish. A course is copied first, with its notebooks run."""
    from coursekit.teaching.own_course import prepare

    if source is None or not workspace.is_course(source):
        yield source or workbook()
        return
    with workspace.course_at(source) as chosen, TemporaryDirectory() as copy:
        for line in prepare(chosen, Path(copy)):
            _say(line)
        yield Path(copy)


@app.command()
def book(
    out: Out = Path("book"),
    solutions: Annotated[bool, typer.Option(help="Include the worked solutions.")] = True,
    source: Source = None,
) -> None:
    """Build the web book, which needs neither Python nor a network to read."""
    from coursekit.teaching.publishing.book import build_book

    with _plain_errors(), _prepared(source) as folder:
        for warning in build_book(folder, out, solutions):
            _say(warning, err=True)
    _say(f"Open {out / 'index.html'}.")


@app.command()
def slides(out: Out = Path("slides"), source: Source = None) -> None:
    """Build a deck of slides for each lesson."""
    from coursekit.teaching.publishing.slides import build_slides

    with _plain_errors(), _prepared(source) as folder:
        build_slides(folder, out)
    _say(f"Open {out / 'index.html'}. In a deck, press S for the speaker's notes.")


@app.command()
def doctor() -> None:
    """Find out why the workbook does not run here."""
    from coursekit.doctor import report

    raise typer.Exit(report())
