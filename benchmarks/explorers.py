"""From a slider to the repaint in real JupyterLab, playback, and each explorer's own work."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import coursekit as ck
from benchmarks.timing import Row, beside, seconds, shown
from tests.jupyterlab_driver import in_view, run_all, running_lab

OURS = "import coursekit as ck\nck.gallery.crank_dynamics()"
# The same simulation and the same figure, redrawn by matplotlib at every move.
INTERACT = """%matplotlib inline
import ipywidgets, coursekit as ck
from IPython.display import display
from coursekit.explorers.standard import view_of
from coursekit.explorers.still import Still

@ipywidgets.interact(tau=(0.0, 0.1, 0.001))
def draw(tau=0.02):
    run = ck.simulate(ck.mechanisms.crank_slider(), 2.0, {"tau": ck.step(tau, at=0.02)},
                      {"theta": 0.5}, rtol=1e-7, samples=601)
    display(Still(view_of(run, ["theta_dot", {"x": "theta", "y": "theta_dot"}])).figure)"""
WATCH = """([selector]) => {
    const before = document.querySelector(selector);
    window.repainted = new Promise((done) => {
        let start;
        addEventListener("keydown", () => (start = performance.now()), { capture: true, once: true });
        const look = () => {
            const now = document.querySelector(selector);
            const isNew = now && (now !== before || now.src !== source) && now.complete !== false;
            if (isNew) done(performance.now() - start); else requestAnimationFrame(look);
        };
        const source = before.src;
        requestAnimationFrame(look);
    });
}"""
FRAMES = """() => new Promise((done) => {
    let frames = 0;
    new MutationObserver(() => frames++).observe(document.querySelector(".ck-clock"), { childList: true });
    const start = performance.now();
    setTimeout(() => done((1000 * frames) / (performance.now() - start)), 5000);
})"""


def repaint(page: Any, selector: str) -> float:
    """Return the median time from a key press on the first slider to the frame that shows it."""
    times = []
    for key in ["ArrowRight"] * 12 + ["ArrowLeft"] * 12:
        page.wait_for_timeout(400)
        page.evaluate(WATCH, [selector])
        page.locator(".noUi-handle").first.press(key)
        times.append(page.evaluate("window.repainted") / 1000)
    return float(median(times))


def recompute(name: str) -> float:
    """Return the median time that Python takes for a small move of an explorer's first slider."""
    explorer = getattr(ck.gallery, name)()
    slider = next(each for each in explorer.controls.values() if not hasattr(each, "options"))
    start = slider.value
    values = [
        start + i % 2 if isinstance(start, int) else start * (1 - i / 100) + 1e-9 * i
        for i in range(1, 12)
    ]
    return median(seconds(partial(setattr, slider, "value", value)) for value in values)


def measured(lab: Any) -> tuple[float, float, float]:
    """Return the explorer's frame rate, its time to repaint, and that of `interact`."""
    with lab.open(lab.write("ours.ipynb", OURS)) as page:
        run_all(page)
        in_view(page)
        rate = page.evaluate(FRAMES)
        ours = repaint(page, ".ck-bars > span")
    with lab.open(lab.write("interact.ipynb", INTERACT)) as page:
        run_all(page)
        page.wait_for_selector(".jp-OutputArea img")
        return rate, ours, repaint(page, ".jp-OutputArea img")


def rows() -> Iterator[Row]:
    """Yield the results."""
    with TemporaryDirectory() as folder, running_lab(Path(folder, "workspace")) as lab:
        rounds = [measured(lab) for _ in range(3)]
    rate, ours, theirs = map(median, zip(*rounds, strict=True))
    work = "slider to repaint in JupyterLab, while playing"
    yield beside(work, ours, "`interact`, same figure", theirs)
    yield "playback", f"{rate:.1f} fps", "", ""
    times = {name: recompute(name) for name in ck.gallery.__all__}
    slowest = max(times, key=times.__getitem__)
    yield "recomputing the median explorer", shown(median(times.values())), "", ""
    yield f"recomputing the slowest, `{slowest}`", shown(times[slowest]), "", ""
