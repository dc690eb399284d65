"""The `coursekit` command."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from coursekit import workspace
from coursekit.errors import CoursekitError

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


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except CoursekitError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


def _workspace(folder: Path | None) -> Path:
    return (folder or workspace.enclosing(Path.cwd()) or workspace.DEFAULT).expanduser().resolve()


@app.command()
def lab(
    folder: Folder = None,
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
    port: Annotated[int | None, typer.Option(help="The port to try first.")] = None,
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Do not start JupyterLab.")
    ] = False,
) -> None:
    """Copy the workbook to a workspace, and open JupyterLab there."""
    root = _workspace(folder)
    with _plain_errors():
        changes = workspace.populate(root)
    typer.echo(f"Workspace: {root} ({len(changes.added)} added, {len(changes.updated)} updated)")
    for name, beside in changes.newer.items():
        typer.echo(f"A newer {name} exists. Yours is kept as it is; the newer one is {beside}.")
    if copy_only:
        return
    command = [
        *(sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", f"--ServerApp.root_dir={root}"),
        f"--LabApp.default_url=/lab/tree/{workspace.FIRST_LESSON}",
        # The workbook needs no network, so JupyterLab need not ask for news or extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        *([] if browser else ["--no-browser"]),
        *([] if port is None else [f"--port={port}"]),
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    server = subprocess.Popen(command, cwd=root)
    # Ctrl-C reaches JupyterLab too, which asks before it stops; so only wait for it here.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    raise typer.Exit(server.wait())


@app.command()
def progress(folder: Folder = None) -> None:
    """Show what you have solved, what needed hints, and what to do next."""
    from coursekit.checking.overview import progress as report

    with _plain_errors():
        report(_workspace(folder))
