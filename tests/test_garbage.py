"""What the workbook does to Python's garbage collector."""

import subprocess
import sys

import nbformat

from coursekit.publishing.notebooks import executed

UNCHANGED = "print(gc.get_threshold() == usual, gc.get_freeze_count() == frozen)"
BEFORE = "import gc\nusual, frozen = gc.get_threshold(), gc.get_freeze_count()"


def printed(folder, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in (BEFORE, *sources)]
    cells = executed(nbformat.v4.new_notebook(cells=cells), folder).cells
    return [output.text.strip() for cell in cells for output in cell.outputs]


def test_importing_in_a_notebook_affects_that_cell_alone(tmp_path):
    assert printed(tmp_path, f"import coursekit\n{UNCHANGED}", UNCHANGED) == [
        "False True",
        "True True",
    ]


def test_the_style_outlasts_its_cell_and_garbage_is_still_collected(tmp_path):
    cycles = "for _ in range(500_000):\n    loop = []\n    loop.append(loop)"
    first, left = printed(
        tmp_path,
        "import coursekit as ck\nck.use_style()",
        UNCHANGED,
        f"{cycles}\nprint(gc.collect())",
    )
    assert first == "False False"
    assert int(left) < 100_000


def test_a_script_keeps_its_own_settings():
    script = f"{BEFORE}\nimport coursekit as ck\nck.use_style()\n{UNCHANGED}"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True True\n"
