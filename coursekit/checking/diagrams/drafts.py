"""Keep a drawing safe between the screen and the cell, which is all that a notebook saves."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from coursekit.display import shell, warn
from coursekit.files import replace_whole

FORMAT = 1
FILE = ".coursekit-drawings.json"
_LITERAL = re.compile(r"""\.\.\.|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")


@dataclass
class Draft:
    """The line in the `cell`, and the one `drawn` since, which may have been `offered` to it."""

    cell: str
    drawn: str
    offered: bool = False


def drafts_in(folder: Path) -> dict[str, Draft]:
    """Return the drafts beside a notebook, by exercise id."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        stored = json.loads((folder / FILE).read_bytes())
        if stored["format"] <= FORMAT:
            return {name: Draft(**draft) for name, draft in stored["drafts"].items()}
    return {}


def keep(name: str, draft: Draft, folder: Path) -> None:
    """Store a draft. In a folder that cannot be written, the pad's own warning must do."""
    drafts = {key: asdict(each) for key, each in (drafts_in(folder) | {name: draft}).items()}
    with suppress(OSError):
        replace_whole(folder / FILE, json.dumps({"format": FORMAT, "drafts": drafts}).encode())


def settle(name: str, in_cell: str) -> Draft:
    """Write a newer drawing into the running cell if that can be done, and return what holds now."""
    draft = drafts_in(Path.cwd()).get(name)
    is_saved = draft and (draft.drawn == draft.cell or (draft.offered and in_cell != draft.cell))
    if draft is None or is_saved or draft.drawn == in_cell:
        if draft:
            keep(name, Draft(in_cell, in_cell), Path.cwd())
        return Draft(in_cell, in_cell)
    if in_cell == draft.cell and not draft.offered and _rewrite_cell(in_cell, draft.drawn):
        keep(name, Draft(in_cell, draft.drawn, offered=True), Path.cwd())
        return Draft(draft.drawn, draft.drawn)
    warn(
        "The drawing below differs from the line in the cell. Only the cell is checked, saved and "
        "handed in. To keep the drawing, copy its line into the cell."
    )
    return Draft(in_cell, draft.drawn)


def _rewrite_cell(old: str, new: str) -> bool:
    """Ask the notebook to replace the text that the running cell assigns to a name."""
    source = shell().history_manager.input_hist_raw[-1]
    for found in re.finditer(rf"(?m)^\w+ *= *({_LITERAL.pattern})", source):
        if found[1] in (repr(old), json.dumps(old, ensure_ascii=False), "..." * (not old)):
            line = json.dumps(new, ensure_ascii=False)
            shell().set_next_input(
                source[: found.start(1)] + line + source[found.end(1) :], replace=True
            )
            return True
    return False
