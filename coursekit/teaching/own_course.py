"""Make a lecturer's course folder ready to hand out."""

import shutil
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from coursekit.checking import bank
from coursekit.errors import CoursekitError
from coursekit.files import replace_whole
from coursekit.syllabus import FILE, Syllabus, following
from coursekit.teaching.classroom.setting.handout import IMPORTS
from coursekit.teaching.classroom.setting.homework import variable_for
from coursekit.teaching.classroom.setting.own_bank import faults
from coursekit.teaching.publishing.notebooks import as_text, refresh
from coursekit.workspace import course_at, course_files


def _solutions_for(lesson: str) -> bytes:
    """Return a solutions notebook for a bank that has none: each question, and `solution()`."""
    import nbformat

    new = nbformat.v4
    cells = [new.new_markdown_cell(f"# Solutions: {lesson}"), new.new_code_cell(IMPORTS)]  # type: ignore[no-untyped-call]
    for question in bank.questions_of(lesson):
        name = variable_for(question.id)
        targets = [f'{name}.part("{label}")' for label in getattr(question, "labels", ())]
        sources: list[tuple[str, list[str]]] = [(f'{name} = ck.exercise("{question.id}")', [])]
        for target in targets or [name]:
            sources += [(target, [])] * bool(targets) + [(f"{target}.solution()", ["solution"])]
        cells += [new.new_code_cell(code, metadata={"tags": tags}) for code, tags in sources]  # type: ignore[no-untyped-call]
    return as_text(new.new_notebook(cells=cells)).encode()  # type: ignore[no-untyped-call]


def prepare(course: Syllabus, copy: Path) -> Iterator[str]:
    """Copy a course, test its banks, run its notebooks there, and derive its worksheets."""
    for name, path in course_files(course).items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy / name)
    with following(copy):
        for lesson in course.lessons:
            solutions = copy / "exercises" / "solutions" / f"{lesson}.ipynb"
            if (own_bank := copy / bank.FOLDER / f"{lesson}.py").exists():
                for name, question in bank.load(own_bank).items():
                    if problems := faults(question):
                        raise CoursekitError(f"{own_bank.name}: {name}: {'; '.join(problems)}.")
                if not solutions.exists():
                    replace_whole(solutions, _solutions_for(lesson))
            own_sheet = course.root / "exercises" / f"{lesson}.ipynb"
            for path in filter(Path.exists, (copy / "notebooks" / f"{lesson}.ipynb", solutions)):
                refresh(path)
                yield f"Ran {path.relative_to(copy).as_posix()}."
            if own_sheet.exists():  # one that the lecturer wrote stands
                shutil.copyfile(own_sheet, copy / "exercises" / own_sheet.name)


def pack(folder: Path, target: Path) -> Iterator[str]:
    """Write the zip that students open. The lecturer's own files are not changed."""
    if target.exists() and not (
        zipfile.is_zipfile(target) and FILE in zipfile.ZipFile(target).namelist()
    ):
        raise CoursekitError(f"{target} exists, and is not a course. Choose another --out.")
    with course_at(folder) as course, TemporaryDirectory() as scratch:
        yield from prepare(course, Path(scratch))
        files = course_files(Syllabus.of(Path(scratch)))
        with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, path in files.items():
                archive.write(path, name)
    replace_whole(target, content.getvalue())
    yield f"Hand out {target}. Students open it, and each later version, with `coursekit lab {target.name}`."
    if banks := [name for name in files if name.startswith(bank.FOLDER)]:
        yield f"It holds {', '.join(banks)}, answers and all. Keep a bank for homework outside exercises/."
