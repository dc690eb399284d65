"""Gather what a student wrote, plotted or photographed for a question that is marked by hand."""

import re
from base64 import b64decode
from collections.abc import Mapping
from urllib.parse import unquote

from coursekit.checking.questions.question import Question
from coursekit.checking.questions.written import BY_HAND
from coursekit.display import Picture
from coursekit.teaching.classroom.judging.counting import MAX_WORK
from coursekit.teaching.classroom.judging.layout import Layout
from coursekit.teaching.classroom.judging.results import TO_MARK, Judged

MAX_PICTURES = 6
_PHOTO = re.compile(r"\.(png|jpe?g|gif|webp|bmp|heic|pdf)$", re.I)


def written_answer(question: Question, layout: Layout, files: Mapping[str, bytes]) -> Judged:
    """Return the answer, for review. Pictures are drawn anew, so only their pixels are kept."""
    work = layout.work(question.id)
    photos = [name for name in files if _PHOTO.search(name)]
    named = [name for name in photos if name in unquote(work)]
    if getattr(question, "form", "") == "photo" and not (named or layout.images(question.id)):
        named = photos  # handed in beside the notebook
    sources: list[str | bytes] = [*layout.images(question.id), *map(files.__getitem__, named)]
    if not (work or sources):
        return Judged("unattempted", "No answer was given.")
    pictures = []
    for source in sources[:MAX_PICTURES]:
        try:
            content = source if isinstance(source, bytes) else b64decode(source)
            pictures.append(Picture.of_image(content, "The student's picture"))
        except Exception:  # a damaged or foreign image fails in many ways
            continue
    message = BY_HAND
    if lost := len(sources) - len(pictures):
        message += f" {lost} of its pictures cannot be shown here: open the submission."
    if len(work) > MAX_WORK:
        message += " Its text is cut short here: open the submission."
    judged = Judged("undecided", message, work=work[:MAX_WORK], pictures=pictures)
    judged.review = TO_MARK
    return judged
