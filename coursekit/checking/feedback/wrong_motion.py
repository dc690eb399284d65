"""Simulate a wrong equation of motion beside the true one."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from coursekit.errors import CoursekitError
from coursekit.modelling.mechanism import Mechanism
from coursekit.modelling.model import Model
from coursekit.modelling.notation import leaves, name_of, t

MAX_OPERATIONS, MAX_STEPS = 1500, 20_000  # a check must stay quick, whatever the answer


@lru_cache(maxsize=16)
def _truth(references: tuple[sp.Expr, ...], model: Model) -> tuple[Model, Any] | None:
    """Return the model in the references' coordinates, and its run, if they are its equations."""
    from coursekit.simulation.integrate import simulate

    moving = {
        leaf.expr for part in references for leaf in leaves(part) if isinstance(leaf, sp.Derivative)
    }
    true = simulate(model, model.trial.t_end, initial=model.trial.initial, rtol=1e-7, samples=301)
    if isinstance(model, Mechanism) and len(moving) == 1:
        model = model.in_terms_of(*moving)
    for reference in references:
        size = sum(np.abs(true[term]).max() for term in sp.Add.make_args(reference))
        if set(model.q) != moving or np.abs(true[reference]).max() > 1e-8 * size:
            return None
    return model, true


def consequences(
    residuals: list[sp.Expr], references: list[sp.Expr], model: Model
) -> tuple[str, Callable[[], None] | None]:
    """Return a sentence about how the student's model behaves, and a function that plots it.

    Nothing is said unless the reference is this model's own equation of motion.
    """
    from coursekit.simulation.integrate import simulate

    if sum(map(sp.count_ops, residuals)) > MAX_OPERATIONS or model.constraints:
        return "", None
    try:
        if not (truth := _truth(tuple(references), model)):
            return "", None
        model, true = truth
        start = {name_of(leaf): true[leaf][0] for q in model.q for leaf in (q, q.diff(t))}
        wrong = model.with_equation(*residuals)
    except CoursekitError:
        return "", None
    for share in (1, 0.25, 0.05):  # a model that blows up is shown for as long as it lasts
        try:
            count = round(300 * share) + 1
            theirs = simulate(
                wrong,
                true.t[-1] * share,
                None,
                start,
                rtol=1e-7,
                samples=count,
                max_steps=MAX_STEPS,
                audit=False,
            )
            break
        except CoursekitError:
            continue
    else:
        return (
            "Your equation cannot be simulated: it runs away at once, or gives no acceleration.",
            None,
        )

    variable = model.coordinates[0]
    ours, yours, energy = true[variable.name], theirs[variable.name], theirs.energy
    apart = np.abs(yours - ours[: len(yours)]) > 0.02 * np.ptp(ours)
    when = float(theirs.t[apart.argmax()]) if apart.any() else None
    hidden = "With the usual values your model stays within 2% of the true one, so a plot would hide this."
    text = hidden if when is None else ""
    if energy.error > 1e-3:
        gains = energy.residual.max() > 0.1 * np.abs(energy.residual).max()
        fault = "makes energy from nothing" if gains else "loses energy that no damper took"
        text += f" Audited against the real machine, it {fault}."

    def draw() -> None:
        from matplotlib.figure import Figure

        from coursekit.drawing.figures import show_figure
        from coursekit.drawing.palette import light

        figure = Figure(figsize=(7.5, 2.6), layout="constrained")
        motion, audit = figure.subplots(1, 2)
        motion.plot(true.t, ours, "-", color=light("blue"), label="true model")
        motion.plot(theirs.t, yours, "--", color=light("red"), label="your model")
        margin = 1.5 * np.ptp(ours)
        low, high = motion.get_ylim()
        motion.set_ylim(max(low, ours.min() - margin), min(high, ours.max() + margin))
        if when is not None:
            motion.axvline(when, color=light("faint"), linestyle=":", linewidth=1)
        motion.set(xlabel="time $t$ (s)", ylabel=variable.label)
        motion.legend()
        audit.plot(true.t, 0 * true.t, "-", color=light("blue"))
        audit.plot(theirs.t, energy.residual, "--", color=light("red"))
        audit.set(xlabel="time $t$ (s)", ylabel="energy from nowhere (J)")
        show_figure(f"Your model's motion and energy audit beside the true ones. {text}", figure)

    return text.strip(), draw
