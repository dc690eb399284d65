"""The autograder zip for Gradescope, and the program that runs inside it."""

import json
import sys
import zipfile
from contextlib import closing
from datetime import datetime
from importlib import metadata
from io import BytesIO
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.teaching.classroom import sandbox, submissions
from coursekit.teaching.classroom.assignment import Assignment, load_assignment
from coursekit.teaching.classroom.grading import Worker, result_of
from coursekit.teaching.classroom.marks import is_known_as, row_of
from coursekit.teaching.classroom.results import Result
from coursekit.workspace import workbook

_HERE = Path(__file__).parent
_FOR_STUDENTS_ONLY = ("jupyterlab",)


def autograder(assignment: Assignment) -> bytes:
    """Return the zip. It carries this very package, so that the marks agree with yours."""
    package = _HERE.parents[1]
    files = {name: _HERE / "templates" / name for name in ("setup.sh", "run_autograder")}
    for path in package.rglob("*"):
        if path.is_file() and not {"__pycache__", "workbook"} & set(
            path.relative_to(package).parts
        ):
            files[f"library/coursekit/{path.relative_to(package).as_posix()}"] = path
    for path in (workbook() / "exercises" / "bank").glob("*.*"):
        files[f"library/coursekit/workbook/exercises/bank/{path.name}"] = path
    files["assignment/assignment.toml"] = assignment.path
    if assignment.bank:
        place = assignment.bank.resolve()
        if not place.is_relative_to(folder := assignment.path.resolve().parent) or (
            not assignment.bank.is_relative_to(assignment.path.parent)
        ):
            raise CoursekitError("For Gradescope, keep the bank file beside the assignment file.")
        files[f"assignment/{place.relative_to(folder).as_posix()}"] = place
    needs = [
        line
        for line in metadata.requires("mechanisms-workbook") or ()
        if "extra" not in line and not line.startswith(_FOR_STUDENTS_ONLY)
    ]
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        texts = {name: path.read_bytes() for name, path in sorted(files.items())}
        for name, text in (texts | {"requirements.txt": "\n".join(needs).encode()}).items():
            entry, is_script = zipfile.ZipInfo(name), "/" not in name
            entry.create_system = 3  # Unix, so that the permissions count
            entry.external_attr = (0o100755 if is_script else 0o100644) << 16
            # A checkout on Windows may have given the scripts line endings that bash refuses.
            archive.writestr(
                entry, text.replace(b"\r\n", b"\n") if is_script else text, zipfile.ZIP_DEFLATED
            )
    return content.getvalue()


def results_for(root: Path) -> dict[str, Any]:
    """Grade the one submission under `root`, and return the content of results.json."""
    assignment = load_assignment(root / "source" / "assignment" / "assignment.toml")
    described = root / "submission_metadata.json"
    facts = json.loads(described.read_bytes()) if described.exists() else {}
    names = [
        str(user[k])
        for user in facts.get("users", ())
        for k in ("sid", "email", "name")
        if user.get(k)
    ]
    sender = submissions.Submission("", "Gradescope", names[0] if names else "", "")
    wrapper = sandbox.bubblewrap([assignment.path.parent, root / "results"])
    try:
        with (
            submissions.opened(root / "submission", assignment.title) as found,
            closing(Worker(assignment, wrapper)) as worker,
        ):
            sender.files = [file for each in found for file in each.files]
            result = result_of(sender, worker, assignment, Result(), "")
    except CoursekitError as error:
        result = Result(problem=str(error))
    sent, due = facts.get("created_at"), (facts.get("assignment") or {}).get("due_date")
    late = bool(sent and due and datetime.fromisoformat(sent) > datetime.fromisoformat(due))
    row = row_of(sender, result, assignment, late)
    if (
        assignment.variants
        and names
        and result.verdicts
        and not is_known_as(result.typed_id, names)
    ):
        row.doubt(f"flagged: the id {result.typed_id!r} does not fit the sender")
    tests = []
    for name, verdict in result.verdicts.items():
        is_open = assignment.feedback == "full" and name not in assignment.own
        test = {
            "name": f"{assignment.questions[name].title} ({name})",
            "max_score": assignment.points[name],
            "output": f"{verdict.answer}\n{verdict.status}: {verdict.message}".strip(),
            "output_format": "text",
            "visibility": "visible" if is_open else "after_published",
        }
        if row.marks[name] is not None:
            test |= {
                "score": row.marks[name],
                "status": "passed" if verdict.status == "correct" else "failed",
            }
        tests.append(test)
    # Gradescope must have a number, so what awaits review counts nothing until it is reviewed.
    score = row.cells({name: 0.0 for name, mark in row.marks.items() if mark is None})["total"]
    output = "\n".join([row.status({}), *result.faults])
    return {
        "score": score,
        "output": output,
        "output_format": "text",
        "visibility": "visible",
        "tests": tests,
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    outcome = json.dumps(results_for(folder), indent=1)
    (folder / "results").mkdir(exist_ok=True)
    (folder / "results" / "results.json").write_text(outcome, "utf-8")
