"""Read text files however they were saved, and write files without ever losing one."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from uuid import uuid4

from coursekit.errors import CoursekitError

MAX_BYTES = 20_000_000
WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# What spreadsheets save. The fewer the candidates, the better the guess on a short file.
WORLDWIDE = (*WESTERN, "cp1250", "cp1251", "cp1254", "gb18030", "cp932", "cp949", "mac-roman")


def read_bytes(path: Path) -> bytes:
    """Return the content of a user's file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CoursekitError(f"{path.name} is larger than 20 MB. Keep a shorter part of it.")
        return path.read_bytes()
    except OSError as error:
        raise CoursekitError(f"Cannot read {path}: {error.strerror}.") from None


def decode(
    raw: bytes, name: str, encoding: str | None = None, likely: Sequence[str] = WORLDWIDE
) -> tuple[str, str]:
    """Return a file's text and its encoding, which is guessed among the `likely` unless given."""
    import chardet

    raw = raw.removesuffix(b"\x1a")  # the end-of-file mark of old loggers
    encoding = (
        encoding or chardet.detect(raw, max_bytes=MAX_BYTES, include_encodings=likely)["encoding"]
    )
    if encoding is None:
        raise CoursekitError(f"{name} is not plain text. Save it as CSV in UTF-8, or as .xlsx.")
    try:
        return raw.decode(encoding), encoding
    except (LookupError, UnicodeError):
        raise CoursekitError(
            f"{name} cannot be read as {encoding}. Name its encoding, such as utf-8 or cp1250."
        ) from None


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
