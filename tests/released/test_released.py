"""What the release at commit 322af6c gave its users keeps working.

Everything in data/ was written by that release. Add to it; never alter what is there.
"""

import dataclasses
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import surface
from classroom_tools import command, grades

import coursekit as ck
from coursekit.checking import bank
from coursekit.teaching.publishing.notebooks import executed, read

DATA = Path(__file__).with_name("data")
NOTEBOOKS = sorted(
    path.relative_to(DATA / "workspace").as_posix() for path in DATA.glob("workspace/**/*.ipynb")
)
VERDICT = re.compile(r"(correct|incorrect|unattempted|unreadable|undecided): ")
NUMBER = re.compile(r"(?<![\w.])[-+]?\d+\.?\d*(?:e[-+]?\d+)?")


def stored(name):
    return json.loads((DATA / f"{name}.json").read_text("utf-8"))


def test_every_name_takes_the_arguments_that_it_took():
    for path, released in stored("names").items():
        thing = surface.look_up(path)
        if released is None:
            continue
        now = surface.arguments(thing)
        for place, (name, kind, default) in enumerate(released):
            (match,) = (each for each in now if each[0] == name)
            assert match[1] == kind or kind == "KEYWORD_ONLY", (path, name)
            assert kind == "KEYWORD_ONLY" or now.index(match) == place, (path, name)
            assert default is None or match[2] == default, (path, name)
        added = [each for each in now if each[0] not in {name for name, *_ in released}]
        assert all(default is not None for *_, default in added), path


def test_every_command_takes_the_flags_that_it_took():
    now = surface.commands()
    for name, released in stored("commands").items():
        assert now[name]["arguments"] == released["arguments"]
        assert set(released["flags"]) <= set(now[name]["flags"])


@pytest.mark.slow
def test_a_machine_and_an_explorer_load_from_their_released_modules():
    code = """import coursekit.gallery.step_size, coursekit as ck
from coursekit.mechanisms.hoist import hoist
assert ck.mechanisms.hoist() is hoist() and ck.gallery.step_size()"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""


@pytest.mark.slow
def test_the_authors_command_runs_under_its_released_name():
    old = [sys.executable, "-m", "coursekit.teaching.publishing.notebooks", "99"]
    assert (
        "No notebook starts with 99" in subprocess.run(old, capture_output=True, text=True).stderr
    )


def test_ids_and_variants_never_change():
    now = {
        q.id: [p.default for p in getattr(q.variant("s0001"), "given", ())]
        for questions in bank.lessons().values()
        for q in questions
    }
    released = stored("exercises")
    for name, numbers in released.items():
        assert now[name] == pytest.approx(numbers, rel=1e-12), name


@pytest.mark.parametrize(
    ("name", "released"), stored("catalogue").items(), ids=lambda x: f"{x!s:.20}"
)
def test_a_machine_of_the_catalogue_gives_the_same_numbers(name, released):
    model = getattr(ck.mechanisms, name)()
    assert [q.name for q in model.coordinates] == released["coordinates"]
    assert [p.name for p in model.parameters] == released["parameters"]
    assert {key: model.variable(key).unit for key in released["units"]} == released["units"]
    run = ck.simulate(model, released["t_end"], initial=released["initial"])
    same = {"rel": 1e-6, "abs": 1e-7}
    assert {key: run[key][-1] for key in released["last"]} == pytest.approx(
        released["last"], **same
    )
    energy = run.energy
    parts = (energy.kinetic, energy.potential, energy.supplied, energy.dissipated)
    assert [part[-1] for part in parts] == pytest.approx(released["energy"], **same)


def test_a_machine_that_was_a_plain_model_can_still_be_copied_with_changes():
    pendulum = ck.mechanisms.pendulum()
    heavier = dataclasses.replace(pendulum, potential=4 * pendulum.potential)
    assert ck.linearise(heavier).modes()[0].frequency == pytest.approx(2 * 9.81**0.5)
    assert "O_y" not in heavier.variables


def results(cell):
    """Return the verdicts that a cell gave, and the numbers that it printed."""
    found = []
    for output in cell.outputs:
        data = output.get("data", {})
        text = output.get("text") or data.get("text/plain", "")
        if verdict := VERDICT.match(text):
            found.append(verdict[1])
        elif "text" in output or (output.output_type, *data) == ("execute_result", "text/plain"):
            found += map(float, NUMBER.findall(text))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS)
@pytest.mark.one_in(8)
def test_a_notebook_runs_as_it_is_with_the_same_numbers_and_verdicts(name, tmp_path):
    path = DATA / "workspace" / name
    for then, now in zip(read(path).cells, executed(read(path), tmp_path).cells, strict=True):
        if then.outputs:  # a worksheet stored none for its blank answers
            assert results(now) == results(then), then.source


def test_a_workspace_keeps_its_notebooks_and_its_progress(tmp_path):
    folder = shutil.copytree(DATA / "workspace", tmp_path / "mine")
    command("lab", folder, "--copy-only")
    for name in NOTEBOOKS:  # these hold only the code, so they count as edited
        assert (folder / name).read_bytes() == (DATA / "workspace" / name).read_bytes()
    said = command("progress", folder)
    assert "needed hints: actuator-frequency" in said and "saw the solution: rack-eom" in said
    assert "tried, not solved: rack-eom" in said and said.count(" 1 of ") == 1


@pytest.mark.slow
def test_a_handout_runs_and_gives_a_student_the_same_numbers(tmp_path):
    handout = read(DATA / "class/handout/hw1.ipynb")
    for cell in handout.cells:
        cell.source = cell.source.replace('STUDENT_ID = ""', 'STUDENT_ID = "s0001"')
    shown = json.dumps(executed(handout, tmp_path))
    assert shown.count("unattempted: ") == 4
    assert all(f"= {number:g}" in shown for number in stored("exercises")["hoist-tension"])


@pytest.mark.slow
def test_a_graded_folder_keeps_its_marks_and_its_correction(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA / "class", tmp_path / "class"))
    command("grade", "hw1.toml", "submissions.zip", "--gradebook", "gradebook.csv")
    then, now = grades(DATA / "class/graded"), grades(Path("graded"))
    assert then["student05_1005"]["yoke-eom"] == "1.5"  # the lecturer's own mark
    assert now.keys() == then.keys()
    for student, row in then.items():
        assert now[student]["status"].startswith(row.pop("status"))
        assert row.items() <= now[student].items()
    filled = "graded/gradebook-filled.csv"
    assert Path(filled).read_bytes() == (DATA / "class" / filled).read_bytes()
