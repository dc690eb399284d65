"""A student's own copy of the workbook, which an upgrade refreshes but never overwrites."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from coursekit.errors import CoursekitError
from coursekit.files import free_name, replace_whole
from coursekit.syllabus import FILE, NOTEBOOKS, RECORDS, Syllabus, workbook

FORMAT = 1
DEFAULT = Path("~/mechanisms-workspace")
MAX_COURSE = 500_000_000  # bytes
_HANDED_OUT = ("notebooks", "exercises", "images", "data")  # of a course's folders


def enclosing(folder: Path) -> Path | None:
    """Return the workspace that `folder` is in, if any."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if (each / RECORDS).is_dir()), None)


@dataclass
class Changes:
    """What `populate` did. `newer` maps a file that it left alone to the new version beside it."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    newer: dict[str, str] = field(default_factory=dict)


def is_course(path: Path) -> bool:
    """Tell whether this is a course as a lecturer hands it out, and not a workspace."""
    if path.is_file():
        return path.suffix.lower() == ".zip" or path.name == FILE
    return (path / FILE).is_file() and not (path / RECORDS).is_dir()


def home_of(course: Syllabus) -> Path:
    """Return a course's workspace, if the student names none."""
    words = re.findall(r"[^\W_]+", course.title.lower())
    return DEFAULT.with_name("-".join([DEFAULT.name, *words])[:60])


@contextmanager
def course_at(path: Path) -> Iterator[Syllabus]:
    """Yield the course in a folder or a zip, or that a course.toml describes."""
    with TemporaryDirectory() as scratch:
        root = path.parent if path.name == FILE else path
        if root.is_file():
            try:
                with zipfile.ZipFile(path) as archive:
                    if sum(entry.file_size for entry in archive.infolist()) > MAX_COURSE:
                        raise CoursekitError(f"{path.name} unpacks to more than 500 MB.")
                    archive.extractall(scratch)  # which lets no path leave the folder
            except zipfile.BadZipFile:
                raise CoursekitError(
                    f"{path.name} is not a whole zip. Download it again."
                ) from None
            root = Path(scratch)
        if not (found := [*root.glob(FILE), *root.glob(f"*/{FILE}")]):
            raise CoursekitError(f"{path} is not a course: it has no {FILE}.")
        yield Syllabus.of(found[0].parent)


def course_files(course: Syllabus) -> dict[str, Path]:
    """Return a course's own files that students get. A lesson that is not listed stays behind."""
    found = {FILE: course.root / FILE}
    for path in sorted(p for folder in _HANDED_OUT for p in (course.root / folder).rglob("*")):
        name = path.relative_to(course.root).as_posix()
        is_lesson = path.suffix == ".ipynb" or re.fullmatch(r"exercises/bank/[^_/][^/]*\.py", name)
        is_clutter = re.search(r"(^|/)(\.|__pycache__|Thumbs\.db)", name)
        if path.is_file() and not is_clutter and (path.stem in course.lessons or not is_lesson):
            found[name] = path
    return found


def populate(folder: Path, source: Path | None = None, course: Syllabus | None = None) -> Changes:
    """Copy the notebooks into `folder`. A file that the user changed is left as it is.

    Without a `course`, a workspace keeps to the one that it has, and only our lessons are renewed.
    """
    source = source or workbook()
    if folder.resolve() in (source.resolve(), course and course.root.resolve()):
        raise CoursekitError("That folder holds the originals. Name another one.")
    manifest = folder / RECORDS / "workspace.json"
    try:
        given, own = _read_manifest(manifest)
        files = course_files(course) if course else {}
        own, chosen = list(files) if course else own, course or Syllabus.of(folder)
        for original in sorted(p for kind in NOTEBOOKS for p in source.glob(f"{kind}/*.ipynb")):
            name = original.relative_to(source).as_posix()
            if name not in own and (original.stem in chosen.lessons or not chosen.is_course):
                files[name] = original
        changes = Changes()
        for name, original in files.items():
            _offer(folder, name, original.read_bytes(), given, changes)
        for name in given.keys() - {*files, *own} if chosen.is_course else ():  # dropped since
            is_inside = folder.resolve() in (path := folder / name).resolve().parents
            if (
                is_inside
                and path.is_file()
                and sha256(path.read_bytes()).hexdigest() == given[name]
            ):
                path.unlink()
        stored = {"format": FORMAT, "files": given, "course": own}
        replace_whole(manifest, json.dumps(stored, indent=1).encode())
    except OSError as error:
        raise CoursekitError(
            f"Cannot set up a workspace in {folder}: {error.strerror}. Name a folder you can write to."
        ) from None
    return changes


def _offer(
    folder: Path, name: str, content: bytes, given: dict[str, str], changes: Changes
) -> None:
    """Bring one file up to date. `given` holds the digest of what was last copied there."""
    target, digest = folder / name, sha256(content).hexdigest()
    present = sha256(target.read_bytes()).hexdigest() if target.exists() else None
    if present is None or (present != digest and present == given.get(name)):
        replace_whole(target, content)
        (changes.updated if present else changes.added).append(name)
    elif digest not in (present, given.get(name)):
        beside = target.with_stem(f"{target.stem}.new")
        copies = sorted(target.parent.glob(f"{beside.stem}*{target.suffix}"))
        if same := [copy for copy in copies if copy.read_bytes() == content]:
            beside = same[0]
        else:
            replace_whole(beside := free_name(beside), content)
        changes.newer[name] = beside.relative_to(folder).as_posix()
    given[name] = digest


def _read_manifest(path: Path) -> tuple[dict[str, str], list[str]]:
    """Return the digests, and a course's own files. With no digests, every file counts as changed."""
    try:
        record = json.loads(path.read_text("utf-8-sig"))
        is_newer = record["format"] > FORMAT
        files = {} if is_newer else dict(record["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}, []
    if is_newer:
        raise CoursekitError("A newer release made this workspace. Upgrade the workbook to use it.")
    return files, list(record.get("course", ()))
