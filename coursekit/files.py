"""Write files without ever losing one."""

import os
from itertools import count
from pathlib import Path
from uuid import uuid4

from coursekit.errors import CoursekitError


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
