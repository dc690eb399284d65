"""The commands that set homework, from the files that they read to the lines that they print."""

from collections.abc import Callable, Iterator
from pathlib import Path

from coursekit.checking import bank
from coursekit.checking.questions.question import LEVELS
from coursekit.checking.solutions import open_questions
from coursekit.errors import CoursekitError
from coursekit.files import write_new
from coursekit.teaching.classroom import gradescope
from coursekit.teaching.classroom.setting.assignment import Assignment, load_assignment
from coursekit.teaching.classroom.setting.handout import handout
from coursekit.teaching.classroom.setting.own_bank import faults, packed, unpacked

Say = Callable[[str], None]


def list_exercises(lesson: int | None, level: int | None, own: Path | None) -> Iterator[str]:
    """Yield the bank's exercises, by lesson and difficulty."""
    groups = {own.name: list(bank.load(own).values())} if own else bank.lessons()
    chosen = {name: q for name, q in groups.items() if lesson is None or name[:2] == f"{lesson:02}"}
    if not chosen:
        raise CoursekitError(f"There is no lesson {lesson}.")
    for name, questions in chosen.items():
        yield name
        questions = [*(q for q in questions if not q.replaced_by), *open_questions(name).values()]
        for q in sorted((q for q in questions if level in (None, q.level)), key=lambda q: q.level):
            kind = type(q).__name__.removesuffix("Question").lower() + "*" * q.varies
            yield f"  {q.id:<34}{LEVELS[q.level]:<10}{kind:<12}{q.title}"
    yield "* With variants = true, each student gets their own numbers."
    yield "level-1, level-2 and level-3 each give a student a machine of their own, in five parts."


def try_bank(path: Path, say: Say) -> None:
    """Test each question of a bank file."""
    found = {name: faults(question) for name, question in bank.load(path).items()}
    for name, problems in found.items():
        say(f"{name}: {'; '.join(problems) or 'ok'}")
    if failed := sum(map(bool, found.values())):
        raise CoursekitError(f"{failed} of {len(found)} questions failed.")


def sound_assignment(path: Path) -> Assignment:
    """Read an assignment file, and refuse it if one of the lecturer's own questions is faulty."""
    assignment = load_assignment(path)
    for name in sorted(assignment.own):
        if problems := faults(assignment.exercises[name]):
            raise CoursekitError(f"{name}: {'; '.join(problems)}. Mend it in {assignment.bank}.")
    return assignment


def assign(path: Path, out: Path, say: Say) -> None:
    """Write the notebook to hand out."""
    assignment, target = sound_assignment(path), out / f"{path.stem}.ipynb"
    if assignment.reveal_own and assignment.bank:
        try:
            unpacked(packed(assignment.bank))
        except CoursekitError as error:
            raise CoursekitError(
                f"For reveal_own, the bank must run with no other file: {error}"
            ) from None
    content = handout(assignment, target.name)
    out.mkdir(parents=True, exist_ok=True)
    if not (target.is_file() and target.read_bytes() == content):
        write_new(target, content)
    say(f"Hand out {target}. It is worth {assignment.most:g} points.")
    if assignment.reveal_own and assignment.bank:
        say(
            f"With reveal_own, the handout holds the whole of {assignment.bank.name}: every answer, "
            "mistake and rubric in it, set or not. It is packed, but a student who tries can read it."
        )
    for name, question in assignment.exercises.items():
        if question.replaced_by:
            say(f"A common slip passes {name}. For new homework, set {question.replaced_by}.")
    if public := [name for name in assignment.built_in if not name.startswith("level-")]:
        say(f"The worked solutions of {', '.join(public)} are public: every workspace has them.")
    if any(name.startswith("level-") for name in assignment.built_in):
        say(
            "A machine of a student's own defeats copying, but not a student who asks the library to solve it."
        )
    if assignment.variants and not any(q.varies for q in assignment.exercises.values()):
        say(
            "None of these exercises has numbers that vary. `coursekit exercises` marks those that do."
        )


def build_autograder(path: Path, out: Path, say: Say) -> None:
    """Write the zip for Gradescope."""
    content = gradescope.autograder(assignment := sound_assignment(path))
    target = out if out.suffix == ".zip" else out / "autograder.zip"
    target.parent.mkdir(parents=True, exist_ok=True)
    say(f"Upload {write_new(target, content)} to Gradescope.")
    if "memory_mb" in assignment.keys_given and assignment.memory_mb > gradescope.MEMORY_MB:
        needed = assignment.memory_mb + gradescope.GRADER_MB
        say(f"In its autograder settings, choose a container with at least {needed} MB.")
