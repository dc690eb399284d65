"""Model, simulate and explore mechanisms, and check the workbook's exercises.

Everything public is reached as ``ck.name`` after ``import coursekit as ck``. Each name loads on
first use, so that importing this package costs almost nothing.
"""

from importlib import import_module
from typing import Any

from coursekit import garbage

garbage.wait_for_this_cell()

_HOMES = {
    "errors": "CoursekitError ModelError SimulationError",
    "modelling.bodies": "Contact Damper Drive Rotor Slider Spring Weight",
    "modelling.elements": "Backlash Friction Impact Shaft Stop",
    "modelling.forms": "standard_form",
    "modelling.mechanism": "Mechanism",
    "modelling.model": "Model Trial",
    "modelling.notation": "show",
    "modelling.quantities": "Parameter Requirement Variable",
    "modelling.signals": "pulse ramp sine step",
    "simulation.integrate": "simulate",
    "simulation.equilibrium": "equilibria",
    "simulation.linear": "linearise",
    "simulation.start": "poses",
    "simulation.sweep": "sweep",
    "drawing.figures": "show_figure use_style",
    "diagrams": "draw draw_free_bodies",
    "explorers.explorer": "Prediction",
    "explorers.maps": "draw_map",
    "explorers.saving": "save",
    "explorers.standard": "explore",
    "explorers.stepper": "explore_elimination",
    "checking.equivalence": "equivalent",
    "checking.exercise": "exercise",
    "checking.overview": "progress",
    "classroom.homework": "homework",
    "identification.fitting": "Experiment fit",
    "identification.measurements": "read_measurements",
    "rig": "hidden_joint",
    "publishing.export": "export",
}
_MODULES = {name: home for home, names in _HOMES.items() for name in names.split()}
_PACKAGES = ("checking", "drawing", "explorers", "gallery", "mechanisms")

__all__ = sorted([*_MODULES, *_PACKAGES])  # noqa: PLE0605


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"coursekit.{name}")
    if name in _MODULES:
        return getattr(import_module(f"coursekit.{_MODULES[name]}"), name)
    from coursekit.errors import suggestion

    raise AttributeError(f"coursekit has no {name!r}.{suggestion(name, __all__)}")


def __dir__() -> list[str]:
    return __all__
