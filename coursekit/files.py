"""Read text files however they were saved, and write files without ever losing one."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from coursekit.errors import CoursekitError

MAX_TEXT_BYTES = 20_000_000
_MARKS = {b"\xef\xbb\xbf": "utf-8-sig", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}


def read_text(path: Path) -> tuple[str, str]:
    """Return the text of a file from a spreadsheet or an editor, and its encoding."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise CoursekitError(f"{path.name} is larger than 20 MB. Keep a shorter part of it.")
        raw = path.read_bytes()
    except OSError as error:
        raise CoursekitError(f"Cannot read {path}: {error.strerror}.") from None
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CoursekitError(f"{path.name} is a spreadsheet workbook. Save it as CSV first.")
    marked = [encoding for mark, encoding in _MARKS.items() if raw.startswith(mark)]
    for encoding in marked or ("utf-8", "cp1252", "latin-1"):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := raw.decode(encoding)):
                return text, encoding
    raise CoursekitError(f"{path.name} is not plain text. Save it as text, in UTF-8.")


def write_new(path: str | Path, content: bytes) -> Path:
    """Write a file that must not exist yet."""
    target = Path(path)
    try:
        with target.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise CoursekitError(f"{target} exists. Choose another name, or delete it first.") from None
    except OSError as error:
        raise CoursekitError(f"Cannot write {target}: {error.strerror}.") from None
    return target


def replace_whole(path: Path, content: bytes) -> None:
    """Replace a file in one move, so that a crash leaves the old one or the new, never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def free_name(path: Path) -> Path:
    """Return `path` if nothing is there, and otherwise the first free name-2, name-3, ..."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return path if not path.exists() else next(other for other in numbered if not other.exists())
