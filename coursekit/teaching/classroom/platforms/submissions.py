"""Find who handed in what, in a folder or a zip from a learning platform."""

import posixpath
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom.platforms.senders import Sender, senders_of

MAX_ZIP, MAX_OWN_FILES = 1_000_000_000, 50_000_000  # bytes, unpacked
MAX_FILES = 50_000
_CLUTTER = re.compile(
    r"(^|/)(\.[^/]*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)(/|$)|-checkpoint\.ipynb$"
    r"|^index\.html$"
)
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)  # a browser may add an ending
_UNKNOWN = Sender("plain", "", "", "")


@dataclass(frozen=True, slots=True)
class File:
    """One handed-in file. Of two attempts, the one with the higher `order` is the later."""

    name: str
    size: int
    read: Callable[[], bytes]
    order: tuple[float, ...]
    sender: Sender = _UNKNOWN

    @property
    def own_name(self) -> str:
        """The name that the student gave it."""
        return self.sender.own_name or self.name


@dataclass(slots=True)
class Submission:
    """All that one student or group handed in. `id` is what the gradebook is keyed on."""

    student: str
    platform: str
    id: str
    name: str
    files: list[File] = field(default_factory=list)
    members: Sequence[str] = ()

    @property
    def last(self) -> Sender:
        """What the name of the latest file says."""
        return max(self.files, key=lambda file: file.order).sender if self.files else _UNKNOWN

    def beside(self, notebook: File) -> tuple[dict[str, bytes], list[str]]:
        """Return the other files by their path from a notebook, and those that were left out."""
        found: dict[str, bytes] = {}
        left_out, room = [], MAX_OWN_FILES
        home = posixpath.dirname(notebook.own_name)
        # Small ones first, so that one large file does not crowd out a module.
        newest = {file.own_name: file for file in sorted(self.files, key=lambda file: file.order)}
        for file in sorted(newest.values(), key=lambda file: file.size):
            if NOTEBOOK.search(file.name):
                continue
            name = file.own_name.removeprefix(f"{home}/")
            try:
                if file.size > room or len(found) >= 1000:
                    raise OSError
                found[name], room = file.read(), room - file.size
            except Exception:  # a damaged zip entry fails in many ways
                left_out.append(name)
        if self.platform == "Canvas":  # which numbers a file that is handed in again
            for name in sorted(found):
                found[re.sub(r"-\d(?=\.\w+$)", "", name)] = found[name]
        return found, left_out


@contextmanager
def opened(
    source: Path, titles: Sequence[str], ignore: Sequence[Path] = ()
) -> Iterator[list[Submission]]:
    """Yield the submissions in a folder or a zip, which is never unpacked.

    `titles` are the assignment's title, and then any other name that is no student's.
    """
    if source.is_dir():
        yield _grouped(in_folder(source, [path.resolve() for path in ignore]), titles)
    elif source.suffix.lower() == ".ipynb" and source.is_file():
        yield _grouped([on_disk(source, source.name)], titles)
    else:
        try:
            archive = zipfile.ZipFile(source)
        except FileNotFoundError:
            raise CoursekitError(f"There is no folder or zip called {source}.") from None
        except (OSError, zipfile.BadZipFile):
            raise CoursekitError(f"{source.name} is not a whole zip. Download it again.") from None
        with archive:
            yield _grouped(_in_zip(archive, source), titles, source.stem)


def on_disk(path: Path, name: str) -> File:
    """Return a file that is not in a zip."""

    def refuse() -> bytes:
        raise OSError("it is a link to another file")

    facts = path.lstat()
    return File(
        name, facts.st_size, refuse if path.is_symlink() else path.read_bytes, (facts.st_mtime,)
    )


def in_folder(folder: Path, ignore: Sequence[Path] = ()) -> list[File]:
    """Return the files under a folder, without the clutter of editors and systems."""
    root, files = folder.resolve(), []
    for path in root.rglob("*"):
        if (path.is_file() or path.is_symlink()) and not any(
            path.is_relative_to(other) and not root.is_relative_to(other) for other in ignore
        ):
            files.append(on_disk(path, path.relative_to(root).as_posix()))
        if len(files) > MAX_FILES:
            raise CoursekitError(
                f"{folder} holds more than {MAX_FILES} files. Is it the right one?"
            )
    return [file for file in files if not _CLUTTER.search(file.name)]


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
        if not (name.endswith("/") or _CLUTTER.search(PurePosixPath(name).as_posix())):
            read = partial(_unzipped, archive, entry)
            files.append(
                File(PurePosixPath(name).as_posix(), entry.file_size, read, entry.date_time)
            )
    return files


def _unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        return file.read(entry.file_size)  # no more than it declares


def _grouped(files: list[File], titles: Sequence[str], source: str = "") -> list[Submission]:
    named = {
        unicodedata.normalize("NFC", file.name.encode("utf-8", "replace").decode()): file
        for file in files
    }
    found: dict[tuple[str, str], Submission] = {}
    for name, sender in senders_of(sorted(named), titles, source).items():
        copy = re.search(r"(?:\((\d+)\)|-(\d))\.\w+$", name)  # as in "hw1 (2).ipynb"
        order = (sender.attempt, *named[name].order, int(copy[1] or copy[2]) if copy else 0)
        if (key := (sender.platform, sender.student)) not in found:
            found[key] = Submission(sender.student, sender.platform, sender.id, sender.name)
        file = replace(named[name], name=name, order=order, sender=sender)
        found[key].files.append(file)
    if not found:
        raise CoursekitError("There are no submissions there.")
    taken: Counter[str] = Counter()
    for entry in found.values():  # one name from two platforms must still give two rows
        taken[entry.student] += 1
        entry.student += f" ({entry.platform})" * (taken[entry.student] > 1)
    return sorted(found.values(), key=lambda entry: (entry.student.casefold(), entry.student))
