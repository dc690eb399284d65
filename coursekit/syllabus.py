"""Which lessons there are, and where their files lie: the workbook's, or a lecturer's own course."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from coursekit.errors import CoursekitError, unknown_name
from coursekit.files import decode, read_bytes

FORMAT = 1
FILE, RECORDS = "course.toml", ".coursekit"
TITLE = "Modelling mechanisms"
NOTEBOOKS = ("notebooks", "exercises", "exercises/solutions")
_chosen: ContextVar[Path | None] = ContextVar("chosen", default=None)


def workbook() -> Path:
    """Return the folder that holds notebooks/ and exercises/, in a wheel or in a checkout."""
    package = Path(__file__).parent
    return package / "workbook" if (package / "workbook").is_dir() else package.parent


def read_toml(path: Path) -> dict[str, object]:
    """Read a TOML file as any editor saves it."""
    text = decode(read_bytes(path), path.name)[0]
    try:
        return tomllib.loads(re.sub("\r\n?", "\n", text))
    except tomllib.TOMLDecodeError as error:
        curly = ' Use straight quotes ("), not curly ones.' if re.search("[“”‘’]", text) else ""
        raise CoursekitError(f"{path.name} is not valid TOML: {error}.{curly}") from None


def stems(folder: Path, suffix: str) -> list[str]:
    """Return the names of a folder's lessons, without the ".new" copies that an upgrade leaves."""
    names = (path.stem for path in folder.glob(f"*{suffix}"))
    return sorted(name for name in names if "." not in name and not name.startswith("_"))


def short(lesson: str) -> str:
    """Return a lesson's number, or its name if it has none."""
    return found[0] if (found := re.match(r"\d+[a-z]?(?=-)", lesson)) else lesson


@dataclass(frozen=True)
class Syllabus:
    """Lessons in order. A file under `root` takes the place of the workbook's of that name."""

    title: str
    lessons: tuple[str, ...]
    root: Path
    is_course: bool = False

    @classmethod
    def of(cls, root: Path) -> "Syllabus":
        """Read a folder's course.toml. With none, it has all our lessons and any banks of its own."""
        ours = stems(workbook() / "notebooks", ".ipynb") or stems(
            workbook() / "exercises/bank", ".py"
        )
        banks = stems(root / "exercises/bank", ".py")
        if not (root / FILE).is_file():
            return cls(TITLE, tuple(dict.fromkeys([*ours, *banks])), root)
        given = read_toml(root / FILE)
        if given.get("format", FORMAT) != FORMAT:
            raise CoursekitError(
                "A newer release made this course. Upgrade the workbook to use it."
            )
        for key in given.keys() - {"format", "title", "lessons"}:
            raise CoursekitError(f"{FILE}: {unknown_name('key', key, ['title', 'lessons'])}")
        title, listed = given.get("title"), given.get("lessons")
        if not (isinstance(title, str) and title.strip() and isinstance(listed, list) and listed):
            raise CoursekitError(
                f'{FILE} needs a title and lessons, as in title = "Dynamics" and lessons = ["01", "03"].'
            )
        known = {name: name for name in [*ours, *stems(root / "notebooks", ".ipynb"), *banks]}
        known |= {name[:2]: name for name in ours}
        names = [f"{n:02}" if isinstance(n, int) else str(n).removesuffix(".ipynb") for n in listed]
        for name in names:
            if name not in known:
                problem = unknown_name("lesson", name, known)
                raise CoursekitError(f"{FILE}: {problem} Your own go in its notebooks folder.")
        if len(lessons := tuple(dict.fromkeys(map(known.__getitem__, names)))) < len(names):
            raise CoursekitError(f"{FILE} lists a lesson twice.")
        return cls(title, lessons, root, is_course=True)

    def find(self, name: str) -> Path:
        """Return the file of this relative name, which may not exist."""
        return self.root / name if (self.root / name).exists() else workbook() / name


def current() -> Syllabus:
    """Return the syllabus of the folder that was chosen, or else of the one that this runs in."""
    if chosen := _chosen.get():
        return Syllabus.of(chosen)
    here = Path.cwd()
    marked = (p for p in (here, *here.parents) if (p / FILE).is_file() or (p / RECORDS).is_dir())
    return Syllabus.of(next(marked, workbook()))


@contextmanager
def following(folder: Path) -> Iterator[Syllabus]:
    """Make a folder's syllabus the current one."""
    token = _chosen.set(folder.resolve())
    try:
        yield current()
    finally:
        _chosen.reset(token)
