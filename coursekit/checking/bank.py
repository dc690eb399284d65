"""Find questions. Each lesson's are in one file, loaded when first needed."""

import json
import re
import runpy
import traceback
from functools import cache
from pathlib import Path

from coursekit import syllabus
from coursekit.checking.questions.question import LEVELS, Question
from coursekit.checking.solutions import open_questions
from coursekit.errors import CoursekitError, suggestion
from coursekit.syllabus import workbook

FOLDER = "exercises/bank"
INDEX = f"{FOLDER}/index.json"
_MADE_UP = re.compile(r"practice-([123])-(\d{1,30})|level-([123])(?:-[a-z0-9-]+)?")
_RESERVED = ("student", "status", "total", "row-key")  # the other columns of grades.csv


def load(path: Path) -> dict[str, Question]:
    """Run a bank file, unless it has run as it is now, and return its `QUESTIONS` by id."""
    if not path.is_file():
        raise CoursekitError(f"There is no bank file {path}.")
    return _loaded(path.absolute(), path.read_bytes())


@cache
def _loaded(path: Path, _content: bytes) -> dict[str, Question]:
    try:
        listed = runpy.run_path(str(path)).get("QUESTIONS")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        where = path.name + "".join(lines[-1:])
        raise CoursekitError(f"{where}: {type(error).__name__}: {error}") from None
    if not isinstance(listed, list | tuple) or not all(isinstance(q, Question) for q in listed):
        raise CoursekitError(f"{path.name} must define QUESTIONS, a list of questions.")
    found: dict[str, Question] = {}
    for question in listed:
        for each in (question, *getattr(question, "parts", ())):
            is_taken = each is question and each.id in (*found, *_RESERVED)
            if is_taken or not re.fullmatch(r"[A-Za-z0-9_-]+", each.id):
                raise CoursekitError(
                    f"{path.name}: the id {each.id!r} must be plain words with hyphens, used once."
                )
            if each.level not in LEVELS:
                raise CoursekitError(f"{path.name}: the level of {each.id} must be 1, 2 or 3.")
            if isinstance(each.figure, str | Path):  # files are named from the bank's folder
                each.figure = path.parent / each.figure
            names = [each.files] if isinstance(each.files, str | Path) else each.files
            each.files = [path.parent / name for name in names]
        found[question.id] = question
    return found


def file_of(lesson: str, own: bool = True) -> Path:
    """Return the file that holds a lesson's questions: the course's `own` if it has one."""
    name = f"{FOLDER}/{lesson}.py"
    return syllabus.current().find(name) if own else workbook() / name


def names() -> list[str]:
    """Return the lessons that have questions, in the order of the course."""
    course = syllabus.current()
    return [name for name in course.lessons if course.find(f"{FOLDER}/{name}.py").exists()]


def questions_of(lesson: str) -> list[Question]:
    """Return the questions of a lesson, such as "03-free-body-elimination"."""
    return list(load(file_of(lesson)).values())


def lessons() -> dict[str, list[Question]]:
    """Return every question, by lesson, in the order of the course."""
    return {name: questions_of(name) for name in names()}


def index() -> str:
    """Return the text of the index, which spares `find` from building every lesson's models."""
    listed = {question.id: lesson for lesson, found in lessons().items() for question in found}
    return json.dumps(listed, indent=1) + "\n"


@cache
def _stored_index() -> dict[str, str]:
    return dict(json.loads((workbook() / INDEX).read_bytes()))


def find(question_id: str, own: bool = True) -> tuple[str, Question]:
    """Return the lesson and the question with this id. A made-up machine has no lesson.

    A course's `own` questions come first, so that a later release can add exercises without harm.
    """
    question_id, known = str(question_id), _stored_index()
    root = syllabus.current().root if own else workbook()
    theirs = syllabus.stems(root / FOLDER, ".py") if root.resolve() != workbook().resolve() else []
    seen = list(known)
    for lesson in theirs:
        if question_id in (questions := load(root / FOLDER / f"{lesson}.py")):
            return lesson, questions[question_id]
        seen += questions
    if made_up := _MADE_UP.fullmatch(question_id):
        from coursekit.checking.practice.problems import made_up_problem

        level, seed = made_up[1] or made_up[3], made_up[2]
        return "", made_up_problem(question_id, int(level), seed and int(seed))
    if (lesson := known.get(question_id, "")) and question_id in (
        questions := load(file_of(lesson, own=False))
    ):
        return lesson, questions[question_id]
    ours = syllabus.stems(workbook() / FOLDER, ".py")
    for lesson in (name for name in ours if question_id.startswith(f"{name[:2]}-open-")):
        if question_id in (written := open_questions(lesson)):
            return lesson, written[question_id]
    for lesson in ours:  # a question that an author has just written is not in the index yet
        if question_id in (questions := load(file_of(lesson, own=False))):
            return lesson, questions[question_id]
    raise CoursekitError(
        f"There is no exercise {question_id!r}.{suggestion(question_id, seen)} "
        "`coursekit exercises` lists them all."
    )
