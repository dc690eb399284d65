"""Install the workbook from a wheel, and from a git URL on Colab's pins. Use each outside the checkout."""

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


def check(requirement: str, folder: Path, pins: str = "") -> None:
    """Start JupyterLab from a fresh environment, check answers, and work a lesson's explorer."""
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    install = ["uv", "pip", "install", "--quiet", "--python", folder]
    subprocess.run([*install, requirement, *pins.split()], check=True)
    command = folder / ("Scripts" if os.name == "nt" else "bin") / "coursekit"
    with running_lab(folder / "workspace", executable=[command]) as lab:
        with lab.open(lab.write("homework.ipynb", HOMEWORK)) as page:
            run_all(page)
            page.locator(".ck-body").last.locator("[data-point=G]").press("ArrowDown")
            page.keyboard.type("m g")
            expect(page.locator(".ck-line input")).to_have_value(re.compile("m g down at G"))
        with lab.open("notebooks/07-crank-slider-dynamics.ipynb") as page:
            run_all(page)
            explorer = in_view(page)
            before = (readouts := explorer.locator(".ck-readouts")).inner_text()
            explorer.locator(".noUi-handle, .ui-slider-handle").first.press("End")
            expect(readouts).not_to_have_text(before, use_inner_text=True)
            explorer.get_by_role("button", name="Save CSV").click()
            expect(explorer.locator(".ck-message")).to_contain_text("Saved")
            assert not page.locator("[data-mime-type$='error'], [data-mime-type$='stderr']").count()
        for kind in ("notebooks", "exercises", "exercises/solutions"):
            given, expected = (
                [path.name for path in sorted((root / kind).glob("*.ipynb"))]
                for root in (lab.root, ROOT)
            )
            assert given == expected
    assert "1 of" in subprocess.check_output([command, "progress", lab.root], text=True)
    print(f"Works when installed from {requirement} {pins}")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    subprocess.run(["uv", "build", "--quiet", "--out-dir", scratch, ROOT], check=True)
    check(str(next(Path(scratch).glob("*.whl"))), Path(scratch, "wheel"))
    check(f"git+{ROOT.as_uri()}", Path(scratch, "git"), COLAB)
    os.chdir(ROOT)
