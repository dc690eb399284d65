"""The feedback page of each student, the zip of those pages, and the report on the class."""

import re
import statistics
import zipfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from coursekit.checking import ChoiceQuestion
from coursekit.checking.questions.question import Question
from coursekit.display import Picture
from coursekit.files import replace_whole
from coursekit.teaching.classroom.cells import written
from coursekit.teaching.classroom.judging.results import Judged, Result, Results
from coursekit.teaching.classroom.marking.marks import Row
from coursekit.teaching.classroom.setting.assignment import Assignment
from coursekit.teaching.typeset import html_of, mathml

PAGES = Environment(
    loader=PackageLoader("coursekit.teaching"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
PAGES.filters |= {"mark": written, "markdown": html_of, "mathml": mathml}
PAGES.filters["image"] = lambda picture: Markup(Picture(*picture).html())
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.I)  # names that Windows refuses


def _page_name(student: str, alike: Counter[str]) -> str:
    plain = re.sub(r"[^\w -]", "_", student)[:50].strip()
    if plain == student and alike[student.casefold()] == 1 and not _DEVICES.fullmatch(plain):
        return f"{plain}.html"
    return f"{plain}-{sha256(student.encode()).hexdigest()[:6]}.html"


def _page(template: str, **context: Any) -> bytes:
    return PAGES.get_template(template).render(context).encode("utf-8", "replace")


class Statements:
    """Each question and problem as a student was asked it."""

    def __init__(self, assignment: Assignment) -> None:
        self._questions = assignment.exercises | assignment.questions
        self._usual = {name: question.statement() for name, question in self._questions.items()}

    def of(self, name: str, result: Result) -> tuple[str, Picture | None]:
        """Return the Markdown and the figure."""
        text, picture = result.asked.get(name, (self._usual[name], None))
        return text, picture or self._questions[name].picture


def _in_words(mistake: str | None, question: Question) -> str:
    """Return the heading, in Markdown, for the students who made one mistake."""
    letter = (mistake or "").removeprefix("option-")
    if isinstance(question, ChoiceQuestion) and letter in question.lettered:
        return f"Chose ({letter}), “{question.lettered[letter].text.rstrip('.')}”"
    words = re.sub(r"[\W_]+", " ", mistake or "not recognised")
    return {"dimension": "Units that do not fit", "raises": "The code raises an error"}.get(
        words, words[:1].upper() + words[1:]
    )


class _Tally:
    """How one exercise went. It keeps a few examples, however large the class."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.statuses: Counter[str] = Counter()
        self.mistakes: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], dict[str, Judged]] = defaultdict(dict)

    def add(self, verdict: Judged, row: Row) -> None:
        mark = row.marks[self.question.id]
        status = "to review" if mark.points is None else verdict.status
        self.statuses["marked by hand" if mark.is_by_hand else status] += 1
        if verdict.status in ("incorrect", "unreadable") and mark.points != mark.out_of:
            slip = verdict.mistake or ("unreadable" if verdict.status == "unreadable" else None)
            self.mistakes[key := (slip or "", _in_words(slip, self.question))] += 1
            if len(self.examples[key]) < 3:
                self.examples[key][verdict.reading or verdict.answer] = verdict


def _histogram(totals: Sequence[float], most: float) -> list[tuple[str, int]]:
    if most <= 12 and all(float(total).is_integer() and 0 <= total <= most for total in totals):
        return [(str(mark), totals.count(mark)) for mark in range(int(most) + 1)]
    counts = Counter(max(0, min(9, int(10 * total / (most or 1) + 1e-9))) for total in totals)
    return [(f"{10 * tenth}–{10 * tenth + 10}%", counts[tenth]) for tenth in range(10)]


def write_pages(
    out: Path, assignment: Assignment, rows: Sequence[Row], results: Results, told: list[str]
) -> None:
    """Write feedback/NAME.html for each student, feedback.zip and report.html."""
    tallies = {name: _Tally(question) for name, question in assignment.questions.items()}
    alike, statements = Counter(row.student.casefold() for row in rows), Statements(assignment)
    pages = {row.student: _page_name(row.student, alike) for row in rows}
    (out / "feedback").mkdir(exist_ok=True)
    with zipfile.ZipFile(
        bundle := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for row in rows:
            result = results.load(row.student)
            page = _page(
                "feedback.html", assignment=assignment, row=row, result=result, asked=statements
            )
            (out / "feedback" / pages[row.student]).write_bytes(page)
            # A platform finds the student by the same prefix that it gave to their files.
            prefix = row.submission.last.prefix
            archive.writestr(f"{prefix}feedback.html" if prefix else pages[row.student], page)
            for name, verdict in result.verdicts.items():
                tallies[name].add(verdict, row)
    replace_whole(out / "feedback.zip", bundle.getvalue())
    totals = [row.total for row in rows if row.total is not None]
    report = _page(
        "report.html",
        assignment=assignment,
        rows=rows,
        pages=pages,
        totals=totals,
        mean=round(statistics.fmean(totals or [0]), 2),
        median=statistics.median(totals or [0]),
        histogram=_histogram(totals, assignment.most),
        tallies=tallies,
        told=told,
    )
    replace_whole(out / "report.html", report)
