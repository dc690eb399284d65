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
        "description_allow_html": True,
        "value": value,
    }
    if parameter.symbol.is_integer:
        return widgets.IntSlider(min=low, max=high, **common)
    if low > 0 and high / low >= 100:
        ends = _notched(math.log10(low), math.log10(high), math.log10(value), 0.01)
        return widgets.FloatLogSlider(**ends, readout_format=".3g", **common)
    ends = _notched(low, high, value, 10.0 ** math.floor(math.log10((high - low) / 40)))
    return widgets.FloatSlider(
        **ends, readout_format=".0f" if ends["step"] >= 1 else ".3g", **common
    )


def _notched(low: float, high: float, value: float, step: float) -> dict[str, float]:
    """Return a slider's ends and step. Its notches count from `min`, and one should be `value`."""
    notches = (value - low) / step
    # Round notches matter more, from zero, than a starting value that is shown a little rounded.
    if low != 0 and notches > 0.5 and abs(notches - round(notches)) > 1e-6:
        step = (value - low) / round(notches)
    return {"min": low, "max": high, "step": step}


def at_notch(widget: Any, exact: Any) -> bool:
    """Tell whether the widget shows `exact`, or the notch to which a browser rounds it."""
    if isinstance(widget, widgets.FloatLogSlider):
        return bool(abs(math.log10(widget.value / exact)) <= 0.51 * widget.step)
    if isinstance(widget, widgets.FloatSlider):
        return bool(abs(widget.value - exact) <= 0.51 * widget.step)
    return bool(widget.value == exact)


def widget_for(control: Control) -> Any:
    """Return the ipywidgets control."""
    if isinstance(control, Options):
        return widgets.Dropdown(options=list(control.options), description=control.description)
    if isinstance(control, Steps):
        return widgets.IntSlider(1, min=1, max=control.count, description=control.description)
    return _slider(control)
