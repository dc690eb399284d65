"""Lesson 03: how much of the motor's torque reaches the rack."""

from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import explore
from coursekit.mechanisms import rack_and_pinion


def tooth_force() -> Explorer:
    """Return the rack and pinion with its tooth force plotted."""
    return explore(
        rack_and_pinion(),
        title="The force between the teeth",
        sliders=["J_p", "m", "c", "tau"],
        plots=["x", "F"],
        presets={
            "Light pinion, heavy rack": {"J_p": 2e-5, "m": 4.0},
            "Heavy pinion, no rack mass": {"J_p": 1e-3, "m": 0.0},
            "Near critical damping": {"c": 41.0},
        },
        prediction=Prediction(
            "The motor's torque divided by the radius is 5 N. With a very light pinion and a "
            "heavy rack, what does the tooth force do once the motor starts?",
            ["It jumps to about 5 N", "It builds up slowly", "It swings far beyond 5 N"],
            answer="It jumps to about 5 N",
            because="A light pinion keeps almost none of the torque for its own acceleration, so "
            "it passes nearly all of it on, whatever the rack does.",
            change={"J_p": 2e-5, "m": 4.0},
        ),
    )
