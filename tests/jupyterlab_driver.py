"""Drive a real JupyterLab, started by `coursekit lab`, in Chromium."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # milliseconds; a busy laptop needs a while to start a kernel
SETTINGS = {
    # Every cell stays in the page, so that a test can find one that is out of sight.
    "notebook-extension/tracker": '{"windowingMode": "none"}',
}


class Lab:
    def __init__(self, root, address, token, browser):
        self.root, self.address, self.token, self.browser = root, address, token, browser

    def write(self, name, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.root / name)
        return name

    @contextmanager
    def open(self, name, width=1280, height=900):
        """Yield a page that shows the notebook. `page.errors` collects the console's errors."""
        page = self.browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        page.errors = []
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda m: m.type == "error" and page.errors.append(m.text))
        page.goto(f"{self.address}/doc/workspaces/w{time.time_ns()}/tree/{name}?token={self.token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )
        page.evaluate("jupyterapp.shell.collapseLeft()")
        try:
            yield page
        finally:
            page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
            page.close()


def command(page, name, **arguments):
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def run_all(page):
    command(page, "notebook:run-all-cells")


def in_view(page, index=0):
    """Scroll to an explorer, wait until it has drawn, and return it."""
    explorer = page.locator(".ck-explorer").nth(index)
    explorer.locator(".ck-player").scroll_into_view_if_needed()
    expect(explorer.locator(".ck-clock")).not_to_be_empty(timeout=PATIENCE)
    return explorer


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextmanager
def running_lab(root, verb="lab", executable=(sys.executable, "-m", "coursekit")):
    settings = root.parent / f"{root.name}-jupyter"
    for name, choice in SETTINGS.items():
        path = settings / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(choice)
    (settings / "jupyter_lab_config.py").write_text("c.LabApp.expose_app_in_browser = True")
    private = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"), str(settings))
    environment = os.environ | private | {"COURSEKIT_STILLS": "0"}
    log = settings / "log.txt"
    with log.open("wb") as file:
        arguments = [*executable, verb, str(root), "--no-browser"]
        server = subprocess.Popen(arguments, env=environment, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        pattern = r"(http://127\.0\.0\.1:\d+)\S*token=(\w+)\s"
        while not (found := re.search(pattern, log.read_text("utf-8", "replace"))):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.2)
        with chromium() as browser:
            yield Lab(root, *found.groups(), browser)
    finally:
        server.terminate()
        server.wait(60)
