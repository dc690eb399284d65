"""The catalogue. Each function returns a mechanism with its default values and its picture."""

from coursekit.mechanisms.crank_slider import crank_slider
from coursekit.mechanisms.gear_pair import gear_pair
from coursekit.mechanisms.hoist import hoist
from coursekit.mechanisms.lead_screw import lead_screw
from coursekit.mechanisms.mass_spring_damper import mass_spring_damper
from coursekit.mechanisms.rack_and_pinion import rack_and_pinion
from coursekit.mechanisms.rotary_actuator import rotary_actuator
from coursekit.mechanisms.two_masses import two_masses

__all__ = [
    "crank_slider",
    "gear_pair",
    "hoist",
    "lead_screw",
    "mass_spring_damper",
    "rack_and_pinion",
    "rotary_actuator",
    "two_masses",
]
