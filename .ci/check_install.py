"""Install the workbook from a wheel, and from a git URL on Colab's pins. Use each outside the checkout."""

import csv
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from jupyterlab_driver import PATIENCE, in_view, run_all, running_lab  # noqa: E402
from playwright.sync_api import expect  # noqa: E402

expect.set_options(timeout=PATIENCE)
# The last is not Colab's: it is what lets JupyterLab show the widgets of ipywidgets 7.
COLAB = "ipywidgets==7.7.1 ipython==7.34.0 ipykernel==6.17.1 psutil==5.9.5 jupyterlab_widgets<2"
HOMEWORK = """import coursekit as ck
assert "site-packages" in ck.__file__
assert ck.exercise("actuator-frequency").check("20 rad/s").status == "correct"
ck.exercise("site-hoist").part("a").check("load: T up at A")"""


def installed(folder: Path, *requirements: str) -> Path:
    """Install into a fresh environment, and return its `coursekit` command."""
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    install = ["uv", "pip", "install", "--quiet", "--python", folder]
    subprocess.run([*install, *requirements], check=True)
    return folder / ("Scripts" if os.name == "nt" else "bin") / "coursekit"


def check_workspace(command: Path, workspace: Path) -> None:
    """See that every notebook travels inside the package."""
    subprocess.run([command, "lab", workspace, "--copy-only"], check=True)
    for kind in ("notebooks", "exercises", "exercises/solutions"):
        given, expected = (
            [path.name for path in sorted((root / kind).glob("*.ipynb"))]
            for root in (workspace, ROOT)
        )
        assert given == expected
    assert "0 of" in subprocess.check_output([command, "progress", workspace], text=True)


def check_in_jupyterlab(command: Path, workspace: Path) -> None:
    """Check an answer, draw a diagram, and work a lesson's explorer."""
    with running_lab(workspace, executable=[command]) as lab:
        with lab.open(lab.write("homework.ipynb", HOMEWORK)) as page:
            run_all(page)
            page.locator(".ck-body").last.locator("[data-point=G]").press("ArrowDown")
            page.keyboard.type("m g")
            expect(page.locator(".ck-line input")).to_have_value(re.compile("m g down at G"))
        with lab.open("notebooks/03-free-body-elimination.ipynb") as page:
            run_all(page)
            explorer = in_view(page)
            explorer.locator(".noUi-handle, .ui-slider-handle").first.press("End")
            explorer.get_by_role("button", name="Save CSV").click()
            expect(explorer.locator(".ck-message")).to_contain_text("Saved")
            shown = float(explorer.locator(".widget-readout").first.inner_text())
            assert not page.locator("[data-mime-type$='error'], [data-mime-type$='stderr']").count()
    with next(workspace.glob("notebooks/*.csv")).open(encoding="utf-8-sig") as file:
        assert float(next(csv.DictReader(file))["setting J_p (kg·m²)"]) == shown > 2e-4
    assert "1 of" in subprocess.check_output([command, "progress", workspace], text=True)


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(folder := Path(scratch))
    subprocess.run(["uv", "build", "--quiet", "--out-dir", folder, ROOT], check=True)
    check_workspace(installed(folder / "wheel", str(next(folder.glob("*.whl")))), folder / "a")
    from_git = installed(folder / "git", f"git+{ROOT.as_uri()}", *COLAB.split())
    check_in_jupyterlab(from_git, folder / "b")
    os.chdir(ROOT)
print("It works when installed from a wheel, and from a git URL on Colab's pins.")
