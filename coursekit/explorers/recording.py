"""Record an explorer's runs, so that a web page can play it with no Python behind it."""

from base64 import b64encode
from dataclasses import asdict
from typing import Any

from coursekit.explorers.explorer import Explorer

NOTCHES = 7


def _notches(control: Any, start: Any) -> list[Any]:
    """Return the values of the main control to record. The starting value is one of them."""
    if hasattr(control, "options"):
        return list(control.options)
    is_whole, is_log = isinstance(control.value, int), hasattr(control, "base")
    count = control.max - control.min + 1
    count = count if is_whole and count <= 15 else NOTCHES
    steps = [
        round(i * (control.max - control.min) / (count - 1) / control.step - 0.499)
        for i in range(count)
    ]
    values = [control.min + control.step * each for each in steps]
    values = [10**value for value in values] if is_log else values
    values[1:-1] = [value if is_whole else float(f"{value:.3g}") for value in values[1:-1]]
    same = [value for value in values if abs(value - start) <= 1e-9 * abs(start)]
    nearest = min(same or values[1:-1], key=lambda value: abs(value - start))
    return sorted({start if value == nearest else value for value in values})


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.4g}".replace("-", "\u2212")


def record(explorer: Explorer) -> dict[str, Any]:
    """Return, as JSON data, the runs for the main slider, each preset and the prediction.

    The main slider is the first that the prediction moves, or else the first of all.
    """
    start, controls = explorer.values, explorer.controls
    sliders = [name for name, control in controls.items() if not hasattr(control, "options")]
    asked = explorer.prediction.change if explorer.prediction else ()
    main = next(iter([*(name for name in asked if name in sliders), *sliders, *controls]))

    def run() -> dict[str, Any]:
        packed, values = explorer.packed, explorer.values
        return {
            "view": packed | {"numbers": b64encode(packed["numbers"]).decode()},
            "value": _shown(values[main]),
            "changed": [
                [controls[name].description, _shown(value)]
                for name, value in values.items()
                if name != main and value != start[name]
            ],
        }

    notches = _notches(controls[main], start[main])
    runs: dict[Any, Any] = {}
    middle = notches.index(start[main])
    for outward in (notches[middle::-1], notches[middle:]):  # the axes widen as they would live
        explorer.reset()
        for value in outward:
            controls[main].value = value
            runs |= {} if explorer.error else {value: run()}
    recorded = [value for value in notches if value in runs]
    presets = {}
    for name in explorer.presets:
        explorer.reset(name)
        presets[name] = run()
    prediction = None
    if explorer.prediction:
        explorer.settle()
        prediction = asdict(explorer.prediction) | {"change": None, "run": run()}
    return {
        "title": explorer.title,
        "label": controls[main].description,
        "runs": [runs[value] for value in recorded],
        "start": recorded.index(start[main]),
        "presets": presets,
        "prediction": prediction,
    }
