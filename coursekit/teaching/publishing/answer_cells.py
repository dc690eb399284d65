"""The blank cell in which a student answers, in a worksheet or a handout."""

from typing import Any

from coursekit.checking import WrittenQuestion
from coursekit.checking.questions.question import Question


def blank_answer(question: Question | None, exercise: str = "", hint: bool = False) -> Any:
    """Return the cell for a question that the code `exercise` stands for, or for an open one."""
    import nbformat

    new: Any = nbformat.v4
    set_up = f"{question.setup}\n\n" if question and question.setup else ""
    if isinstance(question, WrittenQuestion) and question.form == "plot":
        return new.new_code_cell(
            f"{set_up}import matplotlib.pyplot as plt\n\n# Draw your plot here."
        )
    if question is None or isinstance(question, WrittenQuestion):
        task = "paste your photo" if question and question.form == "photo" else "write your answer"
        return new.new_markdown_cell(f"*Double-click here and {task}.*")
    code, argument = question.starter()
    lines = [f"{set_up}{code}", f"{exercise}.check({argument})", *[f"# {exercise}.hint()"] * hint]
    return new.new_code_cell("\n".join(lines))
