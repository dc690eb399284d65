"""Find each question's place in a notebook, and what the student wrote there."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from coursekit.checking.questions.problem import answered_singly
from coursekit.checking.questions.question import Question
from coursekit.teaching.classroom.judging.notebook import Cell
from coursekit.teaching.classroom.setting.homework import variable_for

_EXERCISE = r"""exercise\(\s*["']([\w-]+)["']\s*\)"""
_PART = r"""\.part\(\s*["']([\w-]+)["']\s*\)"""
_SET_UP = re.compile(rf"^(\w+) *= *(?:\w+\.)?{_EXERCISE} *$", re.M)
_MENTION = re.compile(rf"(?:{_EXERCISE}|\b(\w+)(?=\.(?:check|part)\b))(?:{_PART})?")
_HEADING = re.compile(r"#+ *(?:Question (\d{1,3})\b|Part \(([\w-]+)\))")
# The lines that handouts, this release's and earlier ones, come with.
_GIVEN = re.compile(
    rf"""
    | \#+\ (Question\ \d+|Part\ \([\w-]+\))(\ \([\d.]+\ points?\))?
    | This\ follows\ lesson\ \d+\. | The\ numbers\ in\ this\ question\ are\ your\ own\.
    | Here\ `check`\ tells\ you\ only\ [\w ]+\. | \*Double-click\ here[\w ]+\.\*
    | \#\ Draw\ your\ plot\ here\. | diagram\ =\ ""\ +\#\ run\ this\ cell[\w, ]+
    | \w+\ *=\ *(\.\.\.|None|""|'') | def\ \w+\([\w, ]*\):
    | return\ \.\.\. | pass | ck\.homework\(\) | import\ [\w., ]+ | from\ [\w.]+\ import\ [\w*, ]+
    | (\#\ *)?(\w+\ *=\ *)?(\w+|\w+\.{_EXERCISE})({_PART})?
      (\.(check\(([A-Za-z_]\w*|\.\.\.|)\)|hint\(\)|solution\(\))|(?<=["']\)))
    """,
    re.X,
)


class Layout:
    """A notebook's cells, by the question that they belong to. A part counts as a question.

    A question's section starts at its heading or its `ck.exercise` cell. A cell that names
    a question belongs to that one, wherever it stands.
    """

    def __init__(self, cells: Mapping[int, Cell], exercises: Sequence[Question]) -> None:
        self.cells = cells
        self._parts = {each.id: [q.id for q in answered_singly(each)] for each in exercises}
        self._set_up = {
            line
            for each in exercises
            for q in answered_singly(each)
            for line in q.setup.split("\n")
        }
        self._section = dict(self._sections())
        self._owners = {n: named or {self._section[n]} - {""} for n, named in self._named()}

    def _sections(self) -> Iterator[tuple[int, str]]:
        order, opened, current = list(self._parts), set(), ""
        for number, cell in self.cells.items():
            whole, label = "", ""
            if cell.is_code:
                fresh = (n for _, n in _SET_UP.findall(cell.source) if n not in opened)
                opened.add(whole := next(fresh, ""))
                label = "".join(re.findall(rf"^\w+{_PART} *$", cell.source, re.M)[:1])
            elif heading := _HEADING.match(cell.source):
                whole = "".join(order[int(heading[1] or 0) - 1 :][:1]) if heading[1] else ""
                label = heading[2] or ""
            current = self._parts.get(whole, [current])[0]
            problem = current.partition(".")[0]
            if (part := f"{problem}.{label}") in self._parts.get(problem, ()):
                current = part
            yield number, current

    def _named(self) -> Iterator[tuple[int, set[str]]]:
        """Yield the questions that each cell names. A variable may stand for one after another."""
        variables = {variable_for(name): name for name in self._parts}
        for cell in reversed(list(self.cells.values())):
            variables |= dict(_SET_UP.findall(cell.source))
        for number, cell in self.cells.items():
            variables |= dict(_SET_UP.findall(cell.source))
            found: set[str] = set()
            for called, variable, label in _MENTION.findall(cell.source):
                whole = called or variables.get(variable, "")
                parts = set(self._parts.get(whole, ()))
                found |= parts & {f"{whole}.{label}" if label else self._section[number]} or parts
            yield number, found

    def cells_for(self, name: str) -> list[int]:
        """Return the cells that belong to a question."""
        return [number for number, owners in self._owners.items() if name in owners]

    def is_stray(self, number: int) -> bool:
        """Tell whether a cell checks an answer to a question that cannot be told."""
        return not self._owners[number] and ".check(" in self.cells[number].source

    def work(self, name: str) -> str:
        """Return the cells in which the student wrote something for a question."""
        written = []
        for cell in map(self.cells.__getitem__, self.cells_for(name)):
            own = [
                line
                for line in cell.source.splitlines()
                if len(line) > 200 or not (line in self._set_up or _GIVEN.fullmatch(line.strip()))
            ]
            if own or (cell.images and not cell.is_code):
                kept = cell.source.splitlines() if cell.is_code else own
                written.append("\n".join(kept).strip() or "(a picture)")
        return "\n\n".join(written)

    def images(self, name: str) -> list[str]:
        """Return the pictures that the student made or pasted for a question, in base64."""
        cells = map(self.cells.__getitem__, self.cells_for(name))
        return [png for cell in cells if not _SET_UP.search(cell.source) for png in cell.images]

    def own_cell(self, name: str, answering: Collection[int]) -> int | None:
        """Return the question's own cell, among those that answer it, if the notebook has one."""
        here = [number for number in sorted(answering) if self._section[number] == name]
        handed_out = [number for number in sorted(answering) if self.cells[number].was_handed_out]
        return next(iter([n for n in here if n in handed_out] or handed_out or here), None)

    def failure_behind(self, number: int, failed: Collection[int]) -> int | None:
        """Return a failed cell that should have set a name on which this cell depends."""
        stale: dict[str, int] = {}
        for place, cell in self.cells.items():
            for reads, writes in _flow(cell.source) if cell.is_code and failed else ():
                causes = [stale[name] for name in reads & stale.keys()]
                cause = place if place in failed else min(causes, default=None)
                if place == number and cause is not None:
                    return cause
                stale = {name: at for name, at in stale.items() if name not in writes}
                stale |= {} if cause is None else dict.fromkeys(writes, cause)
        return None


def _flow(source: str) -> list[tuple[set[str], set[str]]]:
    """Return the names that each statement of a cell reads, and those that it sets."""
    try:
        statements = ast.parse(re.sub(r"(?m)^(\s*)(%time |[%!].*)", r"\1", source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        assigned = re.findall(r"(?m)^\s*def (\w+)|^\s*([\w, ]+?) *=", source)
        return [(set(re.findall(r"\w+", source)), set(re.findall(r"\w+", str(assigned))))]
    flow = []
    for statement in statements:
        nodes = list(ast.walk(statement))
        reads = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        targets = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
        writes = {re.split(r"\W", ast.unparse(target))[0] for target in targets}
        flow.append((reads, {statement.name} if isinstance(statement, ast.FunctionDef) else writes))
    return flow
