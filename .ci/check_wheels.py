"""Check that a student's install needs no compiler and no development tool, on every platform."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.12", "3.13", "3.14")

export = ["uv", "export", "--quiet", "--frozen", "--no-emit-project", "--no-hashes"]
locked = subprocess.run(export, capture_output=True, text=True, check=True).stdout
faults = [
    f"{tool} is installed" for tool in ("playwright", "pytest", "mypy") if f"{tool}==" in locked
]
with TemporaryDirectory() as scratch:
    (wanted := Path(scratch, "requirements.txt")).write_text(locked)
    for platform in PLATFORMS:
        for python in PYTHONS[
            platform == "aarch64-pc-windows-msvc" :
        ]:  # which 3.11 lacks wheels for
            install = ["uv", "pip", "install", "--dry-run", "--no-deps", "--only-binary", ":all:"]
            install += ["--python-platform", platform, "--python-version", python]
            done = subprocess.run(
                [*install, "--target", scratch, "-r", wanted], capture_output=True, text=True
            )
            faults += [f"{platform}, Python {python}: {done.stderr.strip()}"] * bool(
                done.returncode
            )
print("\n".join(faults) or "The lock resolves to wheels alone on every platform.")
sys.exit(bool(faults))
