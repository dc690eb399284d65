"""Model, simulate and explore mechanisms, and check the workbook's exercises.

Everything public is reached as ``ck.name`` after ``import coursekit as ck``. Each name loads on
first use, so that importing this package costs almost nothing.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

__path__.append(str(Path(__file__).with_name("released_paths")))

_HOMES = {
    "errors": "CoursekitError ModelError SimulationError",
    "modelling.bodies": "Body Ground",
    "modelling.joints": "Guide Pin Rod Rolling Slot",
    "modelling.transmissions": "Cam Gears Prescribed Pulley Rack Rope Screw",
    "modelling.loads": "Damper Force Gravity Spring Torque",
    "modelling.rotors_and_sliders": "Contact Drive Rotor Slider Weight",
    "modelling.elements": "Backlash Friction Impact Shaft Stop",
    "modelling.standard_form": "standard_form",
    "modelling.mechanism": "Mechanism",
    "modelling.model": "Model Trial",
    "modelling.notation": "show",
    "modelling.quantities": "Parameter Requirement Variable",
    "modelling.signals": "pulse ramp sine step",
    "simulation.integrate": "simulate",
    "simulation.equilibrium": "equilibria",
    "simulation.linear": "linearise",
    "simulation.initial_state": "poses",
    "simulation.sweep": "sweep",
    "drawing.figures": "show_figure use_style",
    "drawing.pictures": "draw",
    "drawing.free_bodies": "draw_free_bodies",
    "explorers.explorer": "Prediction",
    "explorers.maps": "draw_map",
    "explorers.saving": "save",
    "explorers.standard": "explore",
    "explorers.stepper": "explore_elimination",
    "checking.judging.equivalence": "equivalent",
    "checking.exercise": "exercise practice",
    "checking.progress": "progress",
    "teaching.classroom.setting.homework": "homework",
    "teaching.classroom.marking_page": "marking_page",
    "identification.experiments": "Experiment",
    "identification.fitting": "fit",
    "identification.measurements": "read_measurements",
    "course.rig": "hidden_joint",
    "teaching.publishing.export": "export",
}
_MODULES = {name: home for home, names in _HOMES.items() for name in names.split()}
_PACKAGES = {
    **{name: name for name in ("checking", "drawing", "explorers")},
    **{name: f"course.{name}" for name in ("gallery", "mechanisms")},
}

__all__ = sorted([*_MODULES, *_PACKAGES])  # noqa: PLE0605


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"coursekit.{_PACKAGES[name]}")
    if name in _MODULES:
        return getattr(import_module(f"coursekit.{_MODULES[name]}"), name)
    from coursekit.errors import suggestion

    raise AttributeError(f"coursekit has no {name!r}.{suggestion(name, __all__)}")


def __dir__() -> list[str]:
    return __all__
