"""Small synthetic submissions, and the command line."""

import csv
import json

from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.teaching.classroom.judging import grading
from coursekit.teaching.classroom.judging.results import Judged, Result
from coursekit.teaching.classroom.running import sandbox
from coursekit.teaching.classroom.setting.assignment import load_assignment

THREE = 'title = "Homework 1"\nexercises = ["rack-eom", "actuator-frequency", "crank-gain"]\n'
RACK = "(J_p + m r^2) θ'' + (b + c r^2) θ' + k r^2 θ = τ"
GAIN = "-r sin θ - r^2 sin θ cos θ / sqrt(l^2 - r^2 sin^2 θ)"
FIRST = f'import coursekit as ck\nck.exercise("rack-eom").check("{RACK}")'
SECOND = 'ck.exercise("actuator-frequency").check("20 rad/s")'
THIRD = f'ck.exercise("crank-gain").check("{GAIN}")'


def notebook(*sources, **metadata):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"source": source} for source in sources]
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, ensure_ascii=False).encode()


def with_second(*sources):
    return notebook(FIRST, *sources, THIRD)


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def command(*arguments, code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


class Course:
    """An assignment and its submissions in a folder, graded without running any notebook.

    A submission is one character for each question: 1 is right, 0 and x are two wrong answers,
    and ? is undecided.
    """

    def __init__(self, folder, monkeypatch):
        self.folder, self.out = folder, folder / "out"
        self.set(THREE)
        monkeypatch.setattr(grading.Worker, "grade", self._verdicts)
        monkeypatch.setattr(sandbox, "bubblewrap", lambda _: ["unused"])

    def _verdicts(self, cells, *_):
        marks, _, typed_id = cells[1].source.partition(" ")
        names = load_assignment(self.folder / "hw1.toml").questions
        statuses = {"1": "correct", "?": "undecided"}
        verdicts = {
            name: Judged(statuses.get(c, "incorrect"), answer=c, review="it is odd" * (c == "?"))
            for name, c in zip(names, marks, strict=True)
        }
        return Result(verdicts=verdicts, typed_id=typed_id)

    def set(self, text):
        lay_out(self.folder, {"hw1.toml": text})

    def hand_in(self, files):
        lay_out(self.folder / "in", {name: notebook(marks) for name, marks in files.items()})

    def grade(self, export=None, code=0):
        extra = ["--gradebook", lay_out(self.folder, {"export.csv": export or ""}) / "export.csv"]
        files = self.folder / "hw1.toml", self.folder / "in"
        return command("grade", *files, "--out", self.out, *extra * bool(export), code=code)

    def filled(self):
        return (self.out / "export-filled.csv").read_text("utf-8")

    def column(self, name="total"):
        return {student: row[name] for student, row in grades(self.out).items()}

    def save(self, rows, encoding="utf-8-sig", delimiter=","):
        """Write grades.csv as a spreadsheet would."""
        with (self.out / "grades.csv").open(
            "w", encoding=encoding, errors="replace", newline=""
        ) as file:
            writer = csv.DictWriter(file, [*next(iter(rows.values()))], delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows.values())

    def correct(self, student, name, mark):
        rows = grades(self.out)
        rows[student][name] = mark
        self.save(rows)
