"""A 0 means that an answer was judged wrong, or that none was written. These are real runs."""

import json

import pytest
from classroom_tools import RACK, command, grades, lay_out

from coursekit.checking import bank

pytestmark = pytest.mark.slow

NAMES = ("rack-eom", "rack-tooth-force", "hoist-tension")
TENSION = bank.find("hoist-tension")[1]
FORCE = """def force(*given):
    return ck.checking.bank.find("rack-tooth-force")[1].reference(*given)
ex_rack_tooth_force.check(force)"""
ASK = "ex_hoist_tension.check(answer)"
RIGHT, WRONG = f"answer = ({TENSION.variant('me').value}, 'N')", "answer = '1 N'"
HOG = "xs = []\nwhile True: xs.append(np.ones(10**6))"
# By student: the last question's cell, any other changes, its mark, and words of the status.
CLASS = {
    "right": (f"{RIGHT}\n{ASK}", {}, "1", "graded"),
    "wrong": (f"{WRONG}\n{ASK}", {}, "0", "graded"),
    "blank": (f"answer = ...\n{ASK}", {}, "0", "graded"),
    "deleted": (None, {}, "0", "graded"),
    "default-data": (f"answer = ({TENSION.value}, 'N')\n{ASK}", {}, "", "the default numbers"),
    "slow": (f"import time; time.sleep(9)\n{RIGHT}\n{ASK}", {}, "", "the limit is 3 s"),
    "slow-before": (ASK, {"above": f"import time; time.sleep(9)\n{RIGHT}"}, "", "needs cell"),
    "module": (f"from mine import answer\n{ASK}", {"mine.py": RIGHT}, "1", "graded"),
    "data": (f"exec(open('d/a.txt').read())\n{ASK}", {"d/a.txt": RIGHT}, "1", "graded"),
    "forgot-data": (f"exec(open('a.txt').read())\n{ASK}", {}, "", "FileNotFoundError"),
    "import": (f"import no_such_package\n{RIGHT}\n{ASK}", {}, "", "ModuleNotFoundError"),
    "typo": (f"answer = (1 N\n{ASK}", {}, "", "SyntaxError"),
    "commented": (f"{RIGHT}\n# {ASK}", {}, "", "no answer reaches check"),
    "unchecked": (RIGHT, {}, "", "no answer reaches check"),
    "in-check": ("# ex_hoist_tension.check('500 N')", {}, "", "no answer reaches check"),
    "bare": ("512.5", {}, "", "no answer reaches check"),
    "in-text": (f"answer = ...\n{ASK}", {"text": "I get 500 N."}, "", "no answer reaches check"),
    "no-unit": (f"answer = 500\n{ASK}", {}, "", "unreadable"),
    "no-set-up": (f"{RIGHT}\n{ASK}", {"drop": 'exercise("hoist-tension")'}, "1", "graded"),
    "no-folded-cell": (f"{RIGHT}\n{ASK}", {"drop": "Run this cell as it is"}, "1", "graded"),
    "renamed": (f"{RIGHT}\nq.check(answer)", {"drop": '"hoist-tension")'}, "", "NameError"),
    "hog": (f"{RIGHT}\nnp.ones(10**7)\n{ASK}", {"above": HOG}, "1", "1 cell failed"),
    "quiet-hog": (
        f"{RIGHT}\nnp.ones(10**7)\n{ASK}",
        {
            "above": "xs = []\ntry:\n  while True: xs.append(np.ones(10**6))\nexcept MemoryError: pass"
        },
        "1",
        "1 cell failed",
    ),
    "old-try": (f"{RIGHT}\n{ASK}", {"below": f"{WRONG}\n{ASK}"}, "1", "graded"),
    "old-try-no-ids": (
        f"{RIGHT}\n{ASK}",
        {"below": f"{WRONG}\n{ASK}", "no ids": ""},
        "1",
        "graded",
    ),
    "new-try": (f"{WRONG}\n{ASK}", {"below": f"{RIGHT}\n{ASK}"}, "", "is wrong, but cell"),
    "scratch-for-another": (
        f"answer = ...\n{ASK}",
        {"below": "ex_rack_eom.check('m = k')"},
        "0",
        "",
    ),
}


def cell(source, kind="code"):
    return {"cell_type": kind, "source": source, "metadata": {}, "id": "0a1b2c3d"}


def worked(handout, last, changes):
    cells = [each | {"source": "".join(each["source"])} for each in json.loads(handout)["cells"]]
    cells[2]["source"] = 'STUDENT_ID = "me"'
    cells[6]["source"] = f'answer = "{RACK}"\nex_rack_eom.check(answer)'
    cells[9]["source"] = FORCE
    cells[12:] = [cells[12] | {"source": last}] if last else []
    cells[10:10] = [cell(changes["above"])] if "above" in changes else []
    cells += [cell(changes["below"])] if "below" in changes else []
    cells += [cell(changes["text"], "markdown")] if "text" in changes else []
    cells = [each for each in cells if changes.get("drop", "\0") not in each["source"]]
    return json.dumps({"cells": [c | {"id": None} if "no ids" in changes else c for c in cells]})


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("honest")
    limits = "variants = true\nseconds_per_cell = 3\nmemory_mb = 200"
    lay_out(folder, {"hw.toml": f'title = "T"\nexercises = {list(NAMES)}\n{limits}'})
    command("assign", folder / "hw.toml", "--out", folder)
    for name, (last, changes, *_) in CLASS.items():
        own = {file: text for file, text in changes.items() if "." in file}
        handed_in = worked((folder / "hw.ipynb").read_bytes(), last, changes)
        lay_out(folder / "in" / name, {"hw.ipynb": handed_in} | own)
    said = command("grade", folder / "hw.toml", folder / "in", "--out", folder / "out")
    return folder / "out", said


@pytest.mark.parametrize("name", CLASS)
def test_honest_work_gets_its_mark_or_a_review_with_its_cause(graded, name):
    (out, said), (*_, mark, words) = graded, CLASS[name]
    row = grades(out)[name]
    assert [row[each] for each in NAMES] == ["1", "1", mark] and words in row["status"], row
    if not mark:
        assert row["total"] == "" and f"{name}: {row['status']}" in said
        assert words in (out / "report.html").read_text("utf-8")
