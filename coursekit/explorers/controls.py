"""The controls of an explorer: sliders for parameters, buttons for options, and steppers."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import ipywidgets as widgets
from sympy.printing.pretty.pretty_symbology import greek_unicode

from coursekit.modelling.quantities import Parameter, pretty_unit
from coursekit.modelling.signals import Signal


@dataclass(frozen=True)
class Options:
    """A choice between a few named cases. The first is the default."""

    name: str
    description: str
    options: Sequence[str]


@dataclass(frozen=True)
class Steps:
    """A whole number from 1 to `count`, such as the step of a derivation."""

    name: str
    description: str
    count: int


Control = Parameter | Options | Steps
FIGURES = 4
_READOUT = f".{FIGURES}r"  # d3's format: so many figures, with no exponent


def _symbol(name: str) -> str:
    """Write a name such as "theta_1_dot" in HTML."""
    stem, dots = re.fullmatch(r"(.+?)(_dot)?", name).groups()  # type: ignore[union-attr]
    head, _, tail = (escape(greek_unicode.get(part, part)) for part in stem.partition("_"))
    # ipywidgets strips <sub> from a description, so the style sheet lowers <em> instead.
    return f"<i>{head}{'&#775;' if dots else ''}</i>" + (f"<em>{tail}</em>" if tail else "")


def _slider(parameter: Parameter) -> Any:
    default = parameter.default
    value = float(default.size if isinstance(default, Signal) else default or 0.0)
    low, high = parameter.range or sorted((0.1 * value, 4 * value) if value else (-1.0, 1.0))
    if parameter.range is None and value == 0 and parameter.symbol.is_nonnegative:
        low = 0.0
    low, high = min(low, value), max(high, value)
    unit = f" ({escape(pretty_unit(parameter.unit))})" if parameter.unit else ""
    common = {
        "description": f"{escape(parameter.description)} {_symbol(parameter.name)}{unit}".strip(),
        "value": value,
    }
    if (
        "description_allow_html" in widgets.FloatSlider.class_trait_names()
    ):  # before 8, it always was
        common["description_allow_html"] = True
    if parameter.symbol.is_integer:
        return widgets.IntSlider(min=low, max=high, **common)
    if low > 0 and high / low >= 100:
        ends = _notched(math.log10(low), math.log10(high), math.log10(value), 0.01)
        return widgets.FloatLogSlider(**ends, readout_format=_READOUT, **common)
    ends = _notched(low, high, value, _round_step(low, high))
    return widgets.FloatSlider(**ends, readout_format=_READOUT, **common)


def _round_step(low: float, high: float) -> float:
    return float(10.0 ** math.floor(math.log10((high - low) / 40)))


def _notched(low: float, high: float, value: float, step: float) -> dict[str, float]:
    """Return a slider's ends and step. Its notches count from `min`, and one should be `value`."""
    notches = (value - low) / step
    if abs(notches - round(notches)) > 1e-6:
        step = (value - low) / max(round(notches), 1)
    return {"min": low, "max": high, "step": step}


def move_to(widget: Any, value: Any) -> None:
    """Set a control. A browser rounds a slider to its notches, so those move to meet the value."""
    with widget.hold_sync():
        if isinstance(widget, widgets.FloatLogSlider):
            widget.step = _notched(widget.min, widget.max, math.log10(value), 0.01)["step"]
        elif isinstance(widget, widgets.FloatSlider):
            step = _round_step(widget.min, widget.max)
            widget.step = _notched(widget.min, widget.max, value, step)["step"]
        widget.value = value
        if isinstance(widget, widgets.FloatSlider | widgets.FloatLogSlider):
            widget.send_state(["step", "value"])  # in this order, which hold_sync leaves to chance


def shown_value(widget: Any) -> Any:
    """Return a control's value as its readout gives it."""
    value = widget.value
    return float(f"{value:.{FIGURES}g}") if isinstance(value, float) else value


def at_notch(widget: Any, exact: Any) -> bool:
    """Tell whether the widget shows `exact`, as nearly as a browser keeps it."""
    is_slider = isinstance(widget.value, float)
    return (
        math.isclose(widget.value, exact, rel_tol=2e-4)
        if is_slider
        else bool(widget.value == exact)
    )


def caption_of(control: Control) -> str:
    """Return a control's name and unit, as a saved file gives them."""
    unit = getattr(control, "unit", None)
    return f"{control.name} ({pretty_unit(unit)})" if unit else control.name


def widget_for(control: Control) -> Any:
    """Return the ipywidgets control."""
    if isinstance(control, Options):
        return widgets.Dropdown(options=list(control.options), description=control.description)
    if isinstance(control, Steps):
        return widgets.IntSlider(1, min=1, max=control.count, description=control.description)
    return _slider(control)
