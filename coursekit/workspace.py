"""A student's own copy of the workbook, which an upgrade refreshes but never overwrites."""

import json
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.files import free_name, replace_whole

FORMAT = 1
RECORDS = ".coursekit"
DEFAULT = Path("~/mechanisms-workspace")
FIRST_LESSON = "notebooks/00-start-here.ipynb"


def workbook() -> Path:
    """Return the folder that holds notebooks/ and exercises/, in a wheel or in a checkout."""
    package = Path(__file__).parent
    return package / "workbook" if (package / "workbook").is_dir() else package.parent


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


def populate(folder: Path, source: Path | None = None) -> Changes:
    """Copy the notebooks into `folder`. A file that the user changed is left as it is."""
    source = source or workbook()
    if folder.resolve() == source.resolve():
        raise CoursekitError("That folder holds the workbook's originals. Name another one.")
    manifest = folder / RECORDS / "workspace.json"
    try:
        given = _read_manifest(manifest)
        changes = Changes()
        for pattern in ("notebooks/*.ipynb", "exercises/*.ipynb", "exercises/solutions/*.ipynb"):
            for original in sorted(source.glob(pattern)):
                name = original.relative_to(source).as_posix()
                _offer(folder, name, original.read_bytes(), given, changes)
        replace_whole(manifest, json.dumps({"format": FORMAT, "files": given}, indent=1).encode())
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


def _read_manifest(path: Path) -> dict[str, str]:
    """Return the digests. Without them every file counts as changed, which is the safe side."""
    try:
        record = json.loads(path.read_text("utf-8-sig"))
        is_newer = record["format"] > FORMAT
        files = {} if is_newer else dict(record["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    if is_newer:
        raise CoursekitError("A newer release made this workspace. Upgrade the workbook to use it.")
    return files
