"""The autograder zip for Gradescope, and the program that runs inside it."""

import json
import os
import re
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from importlib import metadata
from io import BytesIO
from pathlib import Path
from typing import Any

import coursekit
from coursekit.errors import CoursekitError
from coursekit.syllabus import workbook
from coursekit.teaching.classroom.judging.grading import Worker, result_of
from coursekit.teaching.classroom.judging.results import Result
from coursekit.teaching.classroom.marking.marks import row_of
from coursekit.teaching.classroom.names import is_known_as
from coursekit.teaching.classroom.platforms import submissions
from coursekit.teaching.classroom.running import sandbox
from coursekit.teaching.classroom.setting.assignment import Assignment, load_assignment
from coursekit.teaching.classroom.setting.lateness import Arrival

# Gradescope's container has 768 MB unless asked for more, and the grader takes about 500 of them.
MEMORY_MB, GRADER_MB = 250, 500
USER = "nobody"
_FOR_STUDENTS_ONLY = ("jupyterlab",)


def _pinned() -> dict[str, bytes]:
    """Return the requirements at the versions that are installed here, and so give these marks."""
    names = [
        re.split(r"[^\w.-]", line)[0]
        for line in metadata.requires("mechanisms-workbook") or ()
        if "extra" not in line and not line.startswith(_FOR_STUDENTS_ONLY)
    ]
    installed = {each.name for each in metadata.distributions() if each.name}
    return {
        file: "".join(f"{name}=={metadata.version(name)}\n" for name in listed).encode()
        for file, listed in (("requirements.txt", names), ("constraints.txt", sorted(installed)))
    }


def autograder(assignment: Assignment) -> bytes:
    """Return the zip. It carries this very package, so that the marks agree with yours."""
    package = Path(coursekit.__file__).parent
    files = {name: package / "teaching/templates" / name for name in ("setup.sh", "run_autograder")}
    for path in package.rglob("*"):
        if path.is_file() and not {"__pycache__", "workbook"} & set(
            path.relative_to(package).parts
        ):
            files[f"library/coursekit/{path.relative_to(package).as_posix()}"] = path
    # The open questions stand in the solutions.
    solutions = (workbook() / f"exercises/solutions/{name}.ipynb" for name in assignment.lessons)
    for path in (*(workbook() / "exercises" / "bank").glob("*.*"), *solutions):
        files[f"library/coursekit/workbook/{path.relative_to(workbook()).as_posix()}"] = path
    files["assignment/assignment.toml"] = assignment.path
    own = [*assignment.exercises.values(), *assignment.questions.values()]
    own = [question for question in own if question.id.partition(".")[0] in assignment.own]
    beside = [assignment.bank, *(each for q in own for each in (q.figure, *q.files))]
    for path in (each for each in beside if isinstance(each, Path)):
        place, folder = path.resolve(), assignment.path.resolve().parent
        if not (place.is_relative_to(folder) and path.is_relative_to(assignment.path.parent)):
            raise CoursekitError(f"For Gradescope, keep {path.name} beside the assignment file.")
        files[f"assignment/{place.relative_to(folder).as_posix()}"] = place
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        texts = {name: path.read_bytes() for name, path in sorted(files.items())}
        for name, text in (texts | _pinned()).items():
            entry, is_script = zipfile.ZipInfo(name), "/" not in name
            entry.create_system = 3  # Unix, so that the permissions count
            entry.external_attr = (0o100755 if is_script else 0o100644) << 16
            # A checkout on Windows may have given the scripts line endings that bash refuses.
            archive.writestr(
                entry, text.replace(b"\r\n", b"\n") if is_script else text, zipfile.ZIP_DEFLATED
            )
    return content.getvalue()


def _arrival(facts: dict[str, Any]) -> Arrival:
    """Return when it was sent, and the latest deadline that any of its senders has."""
    entries = [user.get("assignment") for user in facts.get("users", ())]
    dates = [each["due_date"] for each in entries if each and each.get("due_date")]
    dates = dates or list(filter(None, [(facts.get("assignment") or {}).get("due_date")]))
    sent = datetime.fromisoformat(facts["created_at"]) if facts.get("created_at") else None
    return Arrival(time=sent, due=max(map(datetime.fromisoformat, dates), default=None))


def _graded(root: Path, assignment: Assignment, sender: submissions.Submission) -> Result:
    private = [assignment.path.parent, root / "results"]
    is_root = sys.platform == "linux" and os.geteuid() == 0
    user = USER if is_root and sandbox.works([], USER) else ""
    for folder in private if user else ():
        folder.chmod(0o700)
    wrapper = sandbox.bubblewrap(private, user)
    if is_root and not (user or wrapper):
        print(f"{USER} cannot run Python here, so students' code runs as root.", file=sys.stderr)
    if "memory_mb" not in assignment.keys_given:
        assignment = replace(assignment, memory_mb=MEMORY_MB)
    try:
        sender.files = submissions.in_folder(root / "submission")
        with closing(Worker(assignment, wrapper, user)) as worker:
            return result_of(sender, worker, assignment, Result(), "")
    except CoursekitError as error:
        return Result(problem=str(error))


def results_for(root: Path) -> dict[str, Any]:
    """Grade the one submission under `root`, and return the content of results.json."""
    assignment = load_assignment(root / "source" / "assignment" / "assignment.toml")
    described = root / "submission_metadata.json"
    facts = json.loads(described.read_bytes()) if described.exists() else {}
    users = facts.get("users", ())
    names = [str(user[key]) for user in users for key in ("sid", "email", "name") if user.get(key)]
    sender = submissions.Submission("", "Gradescope", names[0] if names else "", "")
    result = _graded(root, assignment, sender)
    row = row_of(sender, result, assignment, assignment.lateness.penalty(names, _arrival(facts)))
    is_checkable = assignment.variants and names and result.verdicts
    if is_checkable and not is_known_as(result.typed_id, names):
        row.doubt(f"flagged: the id {result.typed_id!r} does not fit the sender")
    tests, is_withheld = [], False
    for name, verdict in result.verdicts.items():
        whole, mark = name.partition(".")[0], row.marks[name]
        is_open = assignment.feedback_on(whole) == "full"
        is_withheld |= not is_open
        said = [verdict.answer or verdict.work, f"{verdict.status}: {verdict.message}"]
        test: dict[str, Any] = {
            "name": f"{assignment.exercises[whole].title} ({name})",
            "max_score": mark.out_of,
            "output": "\n".join([*said, mark.why and f"To review: {mark.why}."]).strip(),
            "output_format": "text",
            "visibility": "visible" if is_open else "after_published",
        }
        if mark.points is not None:
            test |= {
                "score": mark.points,
                "status": "passed" if mark.points == mark.out_of else "failed",
            }
        tests.append(test)
    # Gradescope must have a number, so what awaits review counts nothing until it is reviewed.
    score = sum(test.get("score", 0) for test in tests) * (1 - (row.penalty or 0))
    status = row.status
    if is_withheld and row.total is None and not row.problem:  # a cause may tell right from wrong
        status = "; ".join(["review: some answers await the lecturer", *row.notes])
    return {
        "score": round(score, 4),
        "output": "\n".join([status, *result.faults]),
        "output_format": "text",
        "visibility": "visible",
        "tests": tests,
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "results").mkdir(exist_ok=True)
    outcome = json.dumps(results_for(folder), indent=1)
    (folder / "results" / "results.json").write_text(outcome, "utf-8")
