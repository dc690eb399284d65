"""Lesson 00, start here: the explorer."""

from dataclasses import replace

from coursekit.course.mechanisms import crank_slider
from coursekit.explorers import Explorer, Prediction
from coursekit.explorers.standard import explore


def first_taste() -> Explorer:
    """Return the crank-slider with three sliders."""
    model = crank_slider()
    # With the catalogue's largest torque the crank would turn too fast for the eye.
    torque = next(replace(p, range=(0.0, 0.05)) for p in model.parameters if p.name == "tau")
    return explore(
        model,
        t_end=1.5,
        title="A motor, a crank and a slider",
        sliders=[torque, "J_c", "r"],
        plots=["x", "theta_dot"],
        presets={
            "Motor off": {"tau": 0.0},
            "Heavy flywheel": {"tau": 0.05, "J_c": 3e-3},
            "Short crank": {"r": 0.01},
        },
        prediction=Prediction(
            "The motor's torque is doubled. What happens to the distance between the two ends of "
            "the slider's travel?",
            ["It doubles", "It grows a little", "It stays the same"],
            answer="It stays the same",
            because="The crank turns faster, but the ends of the travel are set by geometry alone. "
            "They are two crank radii apart, whatever the forces.",
            change={"tau": 0.04},
        ),
    )
