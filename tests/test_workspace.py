"""The command line, the student's workspace and the record of progress."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import coursekit as ck
from coursekit import workspace
from coursekit.checking import progress_record
from coursekit.cli import app

LESSON = "notebooks/00-start-here.ipynb"


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def release(tmp_path):
    """A workbook of two lessons, which a test can upgrade."""
    (tmp_path / "release/notebooks").mkdir(parents=True)
    for name in ("a", "b"):
        (tmp_path / f"release/notebooks/{name}.ipynb").write_text("first edition")
    return tmp_path / "release"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A workspace, entered as a worksheet's kernel would."""
    workspace.populate(tmp_path / "José's work")
    monkeypatch.chdir(tmp_path / "José's work/exercises")
    monkeypatch.delenv("COURSEKIT_PROGRESS")
    return tmp_path / "José's work"


def test_importing_loads_nothing_heavy_and_every_public_name_exists():
    code = "import sys, coursekit.cli; print({'numpy', 'sympy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
    assert all(getattr(ck, name).__doc__ for name in ck.__all__)
    with pytest.raises(AttributeError, match="Did you mean 'simulate'"):
        _ = ck.simulat


def test_an_upgrade_refreshes_what_is_untouched_and_keeps_what_was_changed(release, tmp_path):
    mine = tmp_path / "mine"
    assert len(workspace.populate(mine, release).added) == 2
    (mine / "notebooks/a.ipynb").write_text("my notes")
    assert workspace.populate(mine, release) == workspace.Changes()
    for path in release.glob("notebooks/*"):
        path.write_text("second edition")
    changes = workspace.populate(mine, release)
    assert changes.updated == ["notebooks/b.ipynb"]
    assert changes.newer == {"notebooks/a.ipynb": "notebooks/a.new.ipynb"}
    (mine / "notebooks/a.new.ipynb").write_text("more notes")
    (release / "notebooks/a.ipynb").write_text("third edition")
    workspace.populate(mine, release)
    assert {path.name: path.read_text() for path in mine.glob("notebooks/*")} == {
        "a.ipynb": "my notes",
        "a.new.ipynb": "more notes",
        "a.new-2.ipynb": "third edition",
        "b.ipynb": "second edition",
    }


def test_a_damaged_manifest_loses_no_work(release, tmp_path):
    mine = tmp_path / "mine"
    workspace.populate(mine, release)
    (mine / "notebooks/a.ipynb").write_text("my notes")
    (mine / ".coursekit/workspace.json").write_text("{")
    workspace.populate(mine, release)
    assert (mine / "notebooks/a.ipynb").read_text() == "my notes"


def test_lab_says_when_a_newer_lesson_exists_and_explains_a_bad_folder(home, tmp_path):
    (home / LESSON).write_text("my notes")
    (home / ".coursekit/workspace.json").write_text(
        json.dumps({"format": 1, "files": {LESSON: "an earlier release's digest"}})
    )
    assert f"A newer {LESSON} exists" in command("lab", home, "--copy-only").output
    assert (home / LESSON).read_text() == "my notes"
    refused = command("lab", home / LESSON, "--copy-only")
    assert refused.exit_code == 1 and "Cannot set up a workspace" in refused.output


def test_progress_shows_what_is_solved_what_needed_hints_and_what_is_next(home):
    first = ck.exercise("force-direction")
    first.hint()
    first.check("b")
    ck.exercise("rack-eom").check("J_p θ'' = τ")
    shown = command("progress", home).output
    assert "needed hints: force-direction" in shown and "tried, not solved: rack-eom" in shown
    assert "Next: rack-diagrams" in shown
    assert "not a workspace" in command("progress", home.parent).output


def test_a_record_of_format_1_opens(home):
    entry = {"solved": True, "attempts": 2, "hints": 1, "saw_solution": False}
    stored = {"format": 1, "exercises": {"rack-eom": entry}}
    (home / ".coursekit/progress.json").write_text(json.dumps(stored))
    assert progress_record.load(home) == {"rack-eom": progress_record.Entry(True, 2, 1, False)}


@pytest.mark.slow
def test_two_kernels_lose_no_attempt(home):
    code = "from coursekit.checking import progress_record\nfor _ in range(40): progress_record.note('x', 'wrong')"
    kernels = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert progress_record.load(home)["x"].attempts == 80


@pytest.mark.parametrize("damage", [b'{"format": 1, "exer', b"\xff\x00", b"[]", b""])
def test_a_damaged_record_is_set_aside(home, damage, capsys):
    (home / ".coursekit/progress.json").write_bytes(damage)
    ck.exercise("force-direction").check("b")
    assert (home / ".coursekit/progress-damaged.json").read_bytes() == damage
    assert "damaged" in capsys.readouterr().out
    assert progress_record.load(home)["force-direction"].solved


def test_a_newer_record_is_left_alone(home, capsys):
    (home / ".coursekit/progress.json").write_text('{"format": 99}')
    assert ck.exercise("force-direction").check("b").status == "correct"
    assert (home / ".coursekit/progress.json").read_text() == '{"format": 99}'
    assert "Upgrade" in capsys.readouterr().out


def test_the_worked_solutions_and_the_tests_earn_nothing(home, monkeypatch):
    os.chdir("solutions")
    ck.exercise("force-direction").check("b")
    os.chdir("..")
    monkeypatch.setenv("COURSEKIT_PROGRESS", "off")
    ck.exercise("force-direction").check("b")
    assert not (home / ".coursekit/progress.json").exists()
