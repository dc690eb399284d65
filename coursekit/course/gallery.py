"""The lessons' explorers by name. Each loads from its lesson's module on first use."""

from importlib import import_module
from typing import Any

from coursekit.errors import unknown_name

_LESSONS = {
    "first_taste": "lesson00",
    "damping_classes": "lesson01",
    "equal_power": "lesson02",
    "tooth_force": "lesson03",
    "equivalent_machine": "lesson04",
    "ratio_race": "lesson05",
    "turn_the_crank": "lesson06",
    "crank_dynamics": "lesson07",
    "step_size": "lesson08",
    "coupled_joints": "lesson09",
    "pin_forces": "lesson10",
    "linear_twin": "lesson11",
    "shaken_drive": "lesson12",
    "sensor_placement": "lesson12",
    "stick_slip": "lesson13",
    "gear_rattle": "lesson14",
    "virtual_rig": "lesson15",
}
__all__ = sorted(_LESSONS)  # noqa: PLE0605


def __getattr__(name: str) -> Any:
    if name not in _LESSONS:
        raise AttributeError(unknown_name("explorer", name, __all__))
    return getattr(import_module(f"coursekit.course.{_LESSONS[name]}"), name)


def __dir__() -> list[str]:
    return __all__
