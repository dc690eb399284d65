"""Settings that every test needs, the notebooks' included."""

import os
import shutil
import sys
from collections import Counter

import pytest
from hypothesis import settings

os.environ["COURSEKIT_STILLS"] = "1"  # compare with the stored stills of the explorers
os.environ["COURSEKIT_PROGRESS"] = "off"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core

collect_ignore = ["tests/released/data", "coursekit/released_paths"]
if sys.platform != "linux":
    collect_ignore.append("coursekit/teaching/classroom/running/fork_server.py")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run what the usual run leaves out")


def pytest_collection_modifyitems(config, items):
    seen = Counter()

    def is_usual(item):
        seen[test := item.nodeid.partition("[")[0]] += 1
        if sampled := item.get_closest_marker("one_in"):
            return seen[test] % sampled.args[0] == sampled.args[0] // 2
        return not item.get_closest_marker("extra")

    left_out = set() if config.getoption("--all") else {i for i in items if not is_usual(i)}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_itemcollected(item):
    if item.path.suffix == ".ipynb":
        item.add_marker("slow")


@pytest.fixture(scope="session")
def program():
    """Find a program. Without it a test is skipped on a user's machine, and fails in CI."""

    def find(name):
        if path := shutil.which(name):
            return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")

    return find
