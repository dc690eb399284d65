"""The catalogue. Each function returns a model with its default values and its picture."""

from coursekit.course.mechanisms.crank_slider import crank_slider
from coursekit.course.mechanisms.four_bar import four_bar
from coursekit.course.mechanisms.gear_pair import gear_pair
from coursekit.course.mechanisms.heavy_crank_slider import heavy_crank_slider
from coursekit.course.mechanisms.hoist import hoist
from coursekit.course.mechanisms.lead_screw import lead_screw
from coursekit.course.mechanisms.mass_spring_damper import mass_spring_damper
from coursekit.course.mechanisms.pendulum import pendulum
from coursekit.course.mechanisms.rack_and_pinion import rack_and_pinion
from coursekit.course.mechanisms.robot_joint import robot_joint
from coursekit.course.mechanisms.rotary_actuator import rotary_actuator
from coursekit.course.mechanisms.stick_slip_block import stick_slip_block
from coursekit.course.mechanisms.two_inertia_drive import two_inertia_drive
from coursekit.course.mechanisms.two_link_arm import two_link_arm
from coursekit.course.mechanisms.two_masses import two_masses

__all__ = [
    "crank_slider",
    "four_bar",
    "gear_pair",
    "heavy_crank_slider",
    "hoist",
    "lead_screw",
    "mass_spring_damper",
    "pendulum",
    "rack_and_pinion",
    "robot_joint",
    "rotary_actuator",
    "stick_slip_block",
    "two_inertia_drive",
    "two_link_arm",
    "two_masses",
]
