"""Real grading runs: faulty notebooks, the sandbox, resuming, and the guide's synthetic class."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
import zipfile
from contextlib import closing, suppress

import psutil
import pytest
import synthetic_class
from classroom_tools import (
    FIRST,
    RACK,
    SECOND,
    THIRD,
    THREE,
    command,
    grades,
    lay_out,
    notebook,
    with_second,
)

from coursekit import workspace
from coursekit.checking import bank
from coursekit.syllabus import workbook
from coursekit.teaching.classroom.judging.marker import Marker
from coursekit.teaching.classroom.running import processes, sandbox
from coursekit.teaching.classroom.running.processes import Launcher
from coursekit.teaching.classroom.running.runner import Runner

pytestmark = pytest.mark.slow

GOOD = with_second(SECOND)
STUBBORN = "while True:\n  try:\n    while True: pass\n  except: pass"
SYMPY = """import sympy as sp, coursekit as ck
from sympy.physics.mechanics import dynamicsymbols
q = dynamicsymbols("theta"); J, m, r, b, c, k, tau = sp.symbols("Jp m r b c k tau")
left = (J + m * r**2) * q.diff().diff() + (b + c * r**2) * q.diff() + k * r**2 * q
ck.exercise("rack-eom").check({})"""
JUPYTER = """%matplotlib inline
%autosave 60
import ipywidgets, matplotlib.pyplot as plt, pint
plt.plot([1, 2]); plt.show()
display(ipywidgets.interact(lambda x=1: x))
!echo hello
%time speed = 20 * pint.UnitRegistry()("rad/s")"""
FORGED = json.loads(with_second('ck.exercise("actuator-frequency").check("3 rad/s")'))
FORGED["cells"][1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "correct"}]
# Each file, the total that it deserves, and words of its status.
CLASS = {
    "loop.ipynb": (with_second("while True: pass", "pass"), "2", "1 cell failed"),
    "stubborn.ipynb": (with_second(STUBBORN), "2", "1 cell failed"),
    "dies.ipynb": (with_second(f"import os; os._exit(1)\n{SECOND}"), "", "cell 2 killed"),
    "dies-after.ipynb": (
        with_second(f"{SECOND}\nimport ctypes; ctypes.string_at(0)"),
        "3",
        "graded",
    ),
    "twice.ipynb": (
        with_second(SECOND, SECOND, 'ck.exercise("rack-eom").check(...)'),
        "3",
        "graded",
    ),
    "renamed/hw1 (1).ipynb": (GOOD, "3", "graded"),
    "exits.ipynb": (with_second(f"{SECOND}\nexit()", "import sys; sys.exit(3)"), "3", "graded"),
    "kernel.ipynb": (notebook(FIRST, SECOND, THIRD, kernelspec={"name": "mine"}), "3", "graded"),
    "truncated.ipynb": (GOOD[:200], "", "truncated"),
    "noisy.ipynb": (with_second("for _ in range(100): print('x' * 10**6)", SECOND), "3", "graded"),
    "rescaled.ipynb": (
        notebook(SYMPY.format("sp.Eq(left * r**2, tau * r**2)"), SECOND, THIRD),
        "3",
        "",
    ),
    "swapped.ipynb": (notebook(SYMPY.format("sp.Eq(tau, left)"), SECOND, THIRD), "3", "graded"),
    "Zoë Núñez.ipynb": (b"\xef\xbb\xbf" + GOOD, "3", "graded"),
    "printed.pdf": (b"%PDF-1.4", "", "no notebook"),
    "disguised.ipynb": (b"%PDF-1.4", "", "PDF"),
    "jupyter.ipynb": (with_second(JUPYTER, SECOND.replace('"20 rad/s"', "speed")), "3", "graded"),
    "moved.ipynb": (
        notebook("q.check('20 rad/s')", FIRST, THIRD, "q = ck.exercise('actuator-frequency')"),
        "3",
        "",
    ),
    "moved-apart.ipynb": (
        with_second(
            "speed = root(400)",
            SECOND.replace('"20 rad/s"', '(speed, "rad/s")'),
            "from math import sqrt as root",
        ),
        "3",
        "graded",
    ),
    "progress.ipynb": (with_second(f"ck.progress()\n{SECOND}"), "3", "graded"),
    "matrices.ipynb": (
        notebook(SYMPY.format("sp.Eq(sp.Matrix([left]), sp.Matrix([tau]))"), SECOND, THIRD),
        "3",
        "",
    ),
    "other-homework.ipynb": (notebook("1 + 1"), "0", "no answers"),
    "no-imports.ipynb": (notebook(f'ex_rack_eom.check("{RACK}")', SECOND), "2", "graded"),
    "last-counts.ipynb": (with_second(SECOND, SECOND.replace("20", "30")), "2", "graded"),
    "looks.ipynb": (with_second(f"if not {SECOND}: {SECOND.replace('20', '30')}"), "3", "graded"),
    "forged.ipynb": (json.dumps(FORGED), "2", "graded"),
    "greedy.ipynb": (with_second("block = b'x' * 3_000_000_000", SECOND), "3", "1 cell failed"),
    "big-file.ipynb": (
        with_second("with open('f', 'wb') as f:\n  while True: f.write(bytes(10**7))", SECOND),
        "3",
        "failed",
    ),
    "undecided.ipynb": (
        with_second(SECOND, 'ck.exercise("rack-eom").check("r^6000 = 1")'),
        "",
        "review",
    ),
    "=HYPERLINK(1).ipynb": (
        with_second(SECOND.replace("20 rad/s", "<script>alert(1)</script>")),
        "",
        "the answer is unreadable",
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    clutter = {"__MACOSX/._loop.ipynb": "x", ".ipynb_checkpoints/loop-checkpoint.ipynb": GOOD}
    lay_out(folder / "in", {name: content for name, (content, *_) in CLASS.items()} | clutter)
    lay_out(folder, {"hw1.toml": THREE + "seconds_per_cell = 4"})
    command("grade", folder / "hw1.toml", folder / "in", "--out", folder / "out")
    return folder / "out"


@pytest.mark.parametrize("name", CLASS)
def test_a_fault_costs_only_what_depends_on_it(graded, name):
    student = name.partition("/")[0].removesuffix(".ipynb").removesuffix(".pdf")
    row = grades(graded)[f"'{student}" if student[0] == "=" else student]
    assert (row["total"], CLASS[name][2] in row["status"]) == (CLASS[name][1], True), row


def test_everyone_gets_one_row_and_one_page_in_which_text_stays_text(graded):
    assert len(grades(graded)) == len(list(graded.glob("feedback/*"))) == len(CLASS)
    pages = "".join(path.read_text("utf-8") for path in graded.rglob("*.html"))
    assert "&lt;script&gt;" in pages and "<script>" not in pages
    assert sum(path.stat().st_size for path in graded.rglob("*")) < 5_000_000


def collect(wrapper, *notebooks):
    """Run some notebooks in turn through one launcher, and return the last one's findings."""
    sheet = {"exercises": ["rack-eom"], "feedback": "full", "variants": False, "limits": (4, 500)}
    with closing(Launcher(wrapper, ["rack-eom"])) as launcher:
        runner = Runner(launcher, sheet)
        return [runner.collect(dict(enumerate(cells, start=1))) for cells in notebooks][-1]


@pytest.mark.parametrize("way", ["sandbox", "fork", "spawn"])
def test_no_child_and_no_file_outlives_a_notebook(way, program, monkeypatch):
    if way != "spawn" and sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr(processes, "CAN_FORK", way != "spawn")
    wrapper = sandbox.bubblewrap([]) if way == "sandbox" and program("bwrap") else []
    mark = uuid.uuid4().hex
    child = f"""import subprocess, sys
open("left-behind", "w").close()
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)", "{mark}"], start_new_session=True)
import time; time.sleep(1)"""
    looks = "import os; assert not os.path.exists('left-behind')"
    found = collect(wrapper, [child], [looks, "os._exit(1)", FIRST])
    assert (
        found.faults == {2: "killed the interpreter"} and found.answers["rack-eom"][3].data == RACK
    )
    alive = psutil.process_iter(["cmdline"])
    assert not [process for process in alive if mark in (process.info["cmdline"] or ())]


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_the_sandbox_hides_files_secrets_and_the_network(program, tmp_path, monkeypatch):
    program("bwrap")
    monkeypatch.setenv("LECTURERS_TOKEN", "secret")
    private = lay_out(tmp_path, {"bank.py": "secret"}) / "bank.py"
    among_the_visible = workbook() / "coursekit/doctor.py"
    if not (wrapper := sandbox.bubblewrap([private, among_the_visible])):
        program("a bubblewrap that works")
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = [
            f"open({str(private)!r})",
            f"assert open({str(among_the_visible)!r}).read()",
            f"import socket; socket.create_connection({server.getsockname()}, 2)",
            "import os; os.environ['LECTURERS_TOKEN']",
            "open(ck.__file__, 'a')",
        ]
        assert sorted(collect(wrapper, [*tries, "open('mine', 'w')"]).faults) == [1, 2, 3, 4, 5]


def test_the_marker_evaluates_no_text_and_trusts_no_verdict(tmp_path):
    touch = f"open({str(tmp_path / 'touched')!r}, 'w')"
    with closing(Marker(lay_out(tmp_path, {"a.toml": THREE}) / "a.toml")) as marker:
        for data in (
            ["Add", touch, touch],
            ["matrix", ["list", ["list", touch]]],
            ["sympify", touch],
            ["problem", "correct", "", None],
            ["called", ["list"], None],
            {"a": 1},
            [],
        ):
            assert marker.judge("rack-eom", "", data, {}).status in ("undecided", "unreadable")
    assert not (tmp_path / "touched").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
@pytest.mark.extra
def test_grading_resumes_after_ctrl_c_and_repeats_only_what_changed(tmp_path, monkeypatch):
    slow = with_second("import time; time.sleep(1)", SECOND)
    lay_out(tmp_path, {"hw1.toml": THREE} | {f"in/s{i}.ipynb": slow for i in range(8)})
    arguments = ["grade", tmp_path / "hw1.toml", tmp_path / "in", "--out", tmp_path / "out"]
    start = "import signal as s, coursekit.cli as c; s.signal(2, s.default_int_handler); c.app()"
    with subprocess.Popen([sys.executable, "-c", start, *arguments], stderr=subprocess.PIPE) as run:
        while not list(tmp_path.glob("out/.grading/results/*.json")):
            assert run.poll() is None
            time.sleep(0.05)
        helpers = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        assert b"Run the same command again" in run.communicate()[1]
    assert all(p.status() == "zombie" for p in psutil.wait_procs(helpers, 10)[1])
    done = len(list(tmp_path.glob("out/.grading/results/*.json")))
    monkeypatch.setattr(sandbox, "bubblewrap", lambda _: [])
    lay_out(tmp_path, {"in/s7.ipynb": with_second("pass")})
    said = command(*arguments)
    assert f"{8 - done} graded now, {done} unchanged" in said and said.count("No sandbox") == 1
    lay_out(tmp_path, {"hw1.toml": THREE + "points = 2"})
    assert "0 graded now" in command(*arguments)
    assert [row["total"] for row in grades(tmp_path / "out").values()] == ["6"] * 7 + ["4"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_ctrl_c_that_reaches_the_children_stores_no_false_result(tmp_path):
    slow = with_second(f"import time; time.sleep(2)\n{SECOND}")
    lay_out(tmp_path, {"hw1.toml": THREE} | {f"in/s{i}.ipynb": slow for i in range(5)})
    arguments = ["grade", tmp_path / "hw1.toml", tmp_path / "in", "--out", tmp_path / "out"]
    start = "import signal as s, coursekit.cli as c; s.signal(2, s.default_int_handler); c.app()"
    with subprocess.Popen([sys.executable, "-c", start, *arguments], stderr=subprocess.PIPE) as run:
        while not list(tmp_path.glob("out/.grading/results/*.json")):
            assert run.poll() is None
            time.sleep(0.05)
        time.sleep(1)
        for process in [*psutil.Process(run.pid).children(recursive=True), run]:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGINT)
        run.communicate()
    command(*arguments)
    assert {(row["total"], row["status"]) for row in grades(tmp_path / "out").values()} == {
        ("3", "graded")
    }


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    """The folder of docs/homework.md, with the handout made."""
    folder = shutil.copytree(workbook() / "docs/examples", tmp_path_factory.mktemp("guide") / "hw")
    command("assign", folder / "hw1.toml", "--out", folder / "handout")
    return folder


def test_the_guides_class_gets_what_it_deserves(guide):
    deserved = synthetic_class.make(guide / "handout/hw1.ipynb", guide)
    out, export = guide / "graded", guide / "gradebook.csv"
    said = command(
        "grade", guide / "hw1.toml", guide / "submissions.zip", "--out", out, "--gradebook", export
    )
    rows = grades(out)
    totals = {name: float(row["total"]) if row["total"] else None for name, row in rows.items()}
    assert totals == pytest.approx(deserved)
    assert [name for name, row in rows.items() if "flagged" in row["status"]] == ["student02_1002"]
    assert "no submission: Student 00" in said
    assert (
        f"s0003,A,{rows['student03_1003']['total']}\n" in (out / "gradebook-filled.csv").read_text()
    )
    report = (out / "report.html").read_text("utf-8")
    assert "Reflected by r: " in report and all(f"feedback/{name}.html" in report for name in rows)
    page = (out / "feedback/student01_1001.html").read_text("utf-8")
    mass = bank.find("hoist-tension")[1].variant("s0001").given[0].default
    assert "<b>s0001</b>" in page and f"<mn>{mass:g}</mn>" in page and "What is the tension" in page
    assert page.count("<img") == 4 and "Derivative(" not in page + report


def right_answers(guide):
    answers = {name: entry[1] for name, entry in synthetic_class.ANSWERS.items()}
    answers["rack-eom"] = synthetic_class.ANSWERS["rack-eom"][2]
    return synthetic_class.answered(
        (guide / "handout/hw1.ipynb").read_text("utf-8"), "S42", answers
    )


def test_a_student_sees_what_the_grader_will_read(guide, tmp_path, monkeypatch):
    mine = json.loads(right_answers(guide))
    scratch = notebook("import tools", "ex_rack_eom.check('J_p = m')")
    mine["cells"] += json.loads(scratch)["cells"]
    files = {"hw1.ipynb": json.dumps(mine), "tools.py": "open('x.csv')", "x.csv": "", "y.csv": ""}
    monkeypatch.setattr(workspace, "DEFAULT", lay_out(tmp_path, files))
    said = command("check", "hw1.ipynb")  # from the workbook's folder
    assert "disagrees, and does not count: J_p = m" in said and "raised" not in said
    assert "Hand in these too: tools.py, x.csv." in said
    assert "Student id: s42" in said and "(J_p + m r) θ''" in said and "radius" not in said
    for line in (
        "rack-eom: incorrect",
        "hoist-tension: correct",
        "yoke-eom: undecided. This is readable",
    ):
        assert line in said


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
@pytest.mark.extra
def test_the_gradescope_scripts_write_the_results(guide, program, tmp_path):
    program("uv")
    command("gradescope", guide / "hw1.toml", "--out", tmp_path / "autograder.zip")
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
        assert all("==" in line for line in archive.read("requirements.txt").decode().split())
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    facts = {
        "users": [{"email": "s42@example.com"}],
        "created_at": "2026-10-05T17:30:00-07:00",
        "assignment": {"due_date": "2026-10-05T17:00:00-07:00"},
    }
    lay_out(
        tmp_path,
        {
            "submission/hw1.ipynb": right_answers(guide),
            "submission_metadata.json": json.dumps(facts),
        },
    )
    for script in ("source/setup.sh", "run_autograder"):
        subprocess.run(["bash", tmp_path / script], check=True, cwd=tmp_path)
    results = json.loads((tmp_path / "results/results.json").read_text("utf-8"))
    assert (results["score"], results["output"]) == (3.2, "graded; late")
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [
        (0, 1),
        (1, 1),
        (1, 1),
        (2, 2),
    ]
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
