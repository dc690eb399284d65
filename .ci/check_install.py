"""Install the workbook from a wheel and from a git URL, and use each outside the checkout."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from jupyterlab_driver import in_view, run_all, running_lab  # noqa: E402

HOMEWORK = """import coursekit as ck
assert "site-packages" in ck.__file__
assert ck.exercise("actuator-frequency").check("20 rad/s").status == "correct"
ck.gallery.first_taste()"""


def check(requirement: str, folder: Path) -> None:
    """Start JupyterLab from a fresh environment, check an answer and draw an explorer."""
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", folder, requirement], check=True)
    command = folder / ("Scripts" if os.name == "nt" else "bin") / "coursekit"
    with running_lab(folder / "workspace", executable=[command]) as lab:
        with lab.open(lab.write("homework.ipynb", HOMEWORK)) as page:
            run_all(page)
            in_view(page)
        for kind in ("notebooks", "exercises", "exercises/solutions"):
            given, expected = (
                [path.name for path in sorted((root / kind).glob("*.ipynb"))]
                for root in (lab.root, ROOT)
            )
            assert given == expected
    assert "1 of" in subprocess.check_output([command, "progress", lab.root], text=True)
    print(f"Works when installed from {requirement}")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    subprocess.run(["uv", "build", "--quiet", "--out-dir", scratch, ROOT], check=True)
    check(str(next(Path(scratch).glob("*.whl"))), Path(scratch, "wheel"))
    check(f"git+{ROOT.as_uri()}", Path(scratch, "git"))
    os.chdir(ROOT)
