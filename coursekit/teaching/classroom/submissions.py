"""Find who handed in what, in a folder or a zip from a learning platform."""

import json
import re
import threading
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.senders import senders_of

MAX_ZIP, MAX_NOTEBOOK = 1_000_000_000, 150_000_000  # bytes, unpacked
MAX_FILES, MAX_CODE = 50_000, 2_000_000
_CLUTTER = re.compile(
    r"(^|/)(\.[^/]*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)(/|$)|-checkpoint\.ipynb$"
    r"|^index\.html$"
)
_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)  # a browser may add an ending
_parsing = threading.Lock()  # one large notebook in memory at a time


@dataclass(frozen=True, slots=True)
class File:
    """One handed-in file. Of two attempts, the one with the higher `order` is the later."""

    name: str
    size: int
    read: Callable[[], bytes]
    order: tuple[float, ...]
    late: bool = False
    time: datetime | None = None


@dataclass(slots=True)
class Submission:
    """All that one student handed in. `id` is what their platform's gradebook is keyed on."""

    student: str
    platform: str
    id: str
    name: str
    files: list[File] = field(default_factory=list)


@contextmanager
def opened(source: Path, title: str, ignore: Sequence[Path] = ()) -> Iterator[list[Submission]]:
    """Yield the submissions in a folder or a zip, which is never unpacked."""
    if source.is_dir():
        yield _grouped(_in_folder(source, [path.resolve() for path in ignore]), title)
    elif source.suffix.lower() == ".ipynb" and source.is_file():
        yield _grouped([_on_disk(source, source.name)], title)
    else:
        try:
            archive = zipfile.ZipFile(source)
        except FileNotFoundError:
            raise CoursekitError(f"There is no folder or zip called {source}.") from None
        except (OSError, zipfile.BadZipFile):
            raise CoursekitError(f"{source.name} is not a whole zip. Download it again.") from None
        with archive:
            yield _grouped(_in_zip(archive, source), title, source.stem)


def _on_disk(path: Path, name: str) -> File:
    def refuse() -> bytes:
        raise OSError("it is a link to another file")

    facts = path.lstat()
    return File(
        name, facts.st_size, refuse if path.is_symlink() else path.read_bytes, (facts.st_mtime,)
    )


def _in_folder(folder: Path, ignore: list[Path]) -> list[File]:
    root, files = folder.resolve(), []
    for path in root.rglob("*"):
        if (path.is_file() or path.is_symlink()) and not any(
            path.is_relative_to(other) and not root.is_relative_to(other) for other in ignore
        ):
            files.append(_on_disk(path, path.relative_to(root).as_posix()))
        if len(files) > MAX_FILES:
            raise CoursekitError(
                f"{folder} holds more than {MAX_FILES} files. Is it the right one?"
            )
    return files


def _in_zip(archive: zipfile.ZipFile, source: Path) -> list[File]:
    entries = archive.infolist()
    if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_ZIP:
        raise CoursekitError(
            f"{source.name} is too large: it unpacks to more than 1 GB or {MAX_FILES} files. "
            "If you trust it, unpack it and grade the folder."
        )
    files = []
    for entry in entries:
        name = entry.filename
        if not entry.flag_bits & 0x800:  # many programs write UTF-8 names without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        name = name.replace("\\", "/")
        if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
            raise CoursekitError(f"{source.name} is refused: {name[:80]!r} leaves the folder.")
        if not name.endswith("/"):
            read = partial(_unzipped, archive, entry)
            files.append(
                File(PurePosixPath(name).as_posix(), entry.file_size, read, entry.date_time)
            )
    return files


def _unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        return file.read(entry.file_size)  # no more than it declares


def _grouped(files: list[File], title: str, source: str = "") -> list[Submission]:
    named = {
        unicodedata.normalize("NFC", file.name.encode("utf-8", "replace").decode()): file
        for file in files
        if not _CLUTTER.search(file.name)
    }
    found: dict[tuple[str, str], Submission] = {}
    for name, sender in senders_of(sorted(named), title, source).items():
        copy = re.search(r"(?:\((\d+)\)|-(\d))\.\w+$", name)  # as in "hw1 (2).ipynb"
        order = (sender.attempt, *named[name].order, int(copy[1] or copy[2]) if copy else 0)
        if (key := (sender.platform, sender.student)) not in found:
            found[key] = Submission(sender.student, sender.platform, sender.id, sender.name)
        file = replace(named[name], name=name, order=order, late=sender.late, time=sender.time)
        found[key].files.append(file)
    if not found:
        raise CoursekitError("There are no submissions there.")
    taken: Counter[str] = Counter()
    for entry in found.values():  # one name from two platforms must still give two rows
        taken[entry.student] += 1
        entry.student += f" ({entry.platform})" * (taken[entry.student] > 1)
    return sorted(found.values(), key=lambda entry: (entry.student.casefold(), entry.student))


def cells_of(file: File) -> dict[int, str]:
    """Return a notebook's code, by the cell's place from 1. Stored outputs are ignored."""
    if file.size > MAX_NOTEBOOK:
        raise CoursekitError("the file is too large (over 150 MB)")
    with _parsing:
        try:
            raw = file.read()
        except Exception as error:  # a damaged zip entry fails in many ways
            raise CoursekitError(f"the file cannot be opened ({error})") from None
        if raw.startswith(b"%PDF") or not raw.strip():
            raise CoursekitError(
                f"the file is {'a PDF, not a notebook' if raw.strip() else 'empty'}"
            )
        try:
            try:
                notebook = json.loads(raw)  # which knows UTF-8 and UTF-16, with or without a BOM
            except UnicodeDecodeError:
                notebook = json.loads(raw.decode("cp1252"))
            cells = {
                number: "".join(cell.get("source") or "")
                for number, cell in enumerate(notebook["cells"], start=1)
                if cell.get("cell_type") == "code"
            }
        except (ValueError, RecursionError):
            raise CoursekitError("the file is not valid JSON (truncated or damaged)") from None
        except (KeyError, TypeError, AttributeError):
            raise CoursekitError("the file is not a notebook") from None
    if sum(map(len, cells.values())) > MAX_CODE:
        raise CoursekitError("the notebook is too large (over 2 MB of code)")
    return cells


def latest(submission: Submission, exercises: Sequence[str]) -> tuple[File, str]:
    """Return the notebook to grade, and a note if there was a choice."""
    notebooks = [file for file in submission.files if _NOTEBOOK.search(file.name)]
    if not notebooks:
        names = ", ".join(PurePosixPath(file.name).name for file in submission.files[:3])
        raise CoursekitError(f"no notebook, only {names}")
    if len(notebooks) == 1:
        return notebooks[0], ""

    def is_homework(file: File) -> bool:
        try:
            return any(name in code for code in cells_of(file).values() for name in exercises)
        except CoursekitError:
            return True  # a damaged last attempt must come to light

    chosen = max(notebooks, key=lambda file: (is_homework(file), file.order, file.name))
    return chosen, f"{len(notebooks)} attempts, used {PurePosixPath(chosen.name).name}"
