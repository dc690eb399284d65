"""Print the benchmarks as the table of docs/benchmarks.md. Name some to run only those."""

import os
import platform
import sys
from importlib import import_module

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["COURSEKIT_PROGRESS"] = "off"
PARTS = ("simulation", "machines", "checking", "explorers", "grading")

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(PARTS)}.")
print(
    f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n"
)
print("| Work | Ours | Beside | Ratio |\n|---|---|---|---|")
for part in sys.argv[1:] or PARTS:
    for row in import_module(f"benchmarks.{part}").rows():
        print(f"| {' | '.join(row)} |", flush=True)
