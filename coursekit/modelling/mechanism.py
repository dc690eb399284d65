"""A mechanism described once, by its bodies, joints and loads, from which all else is computed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from functools import update_wrapper
from typing import Any

import sympy as sp

from coursekit.display import warn
from coursekit.errors import ModelError, unknown_name
from coursekit.modelling.assembly import Assembly
from coursekit.modelling.bodies import Body, Ground, Point
from coursekit.modelling.elimination import Elimination
from coursekit.modelling.joints import Joint
from coursekit.modelling.kinematics import Motion
from coursekit.modelling.layout import Layout
from coursekit.modelling.loads import Load
from coursekit.modelling.model import Model, Trial
from coursekit.modelling.newton import FreeBody
from coursekit.modelling.notation import Equation, name_of, t
from coursekit.modelling.quantities import Parameter, Requirement, Variable
from coursekit.modelling.reflection import Reflection, Viewpoint, reflect
from coursekit.modelling.rotors_and_sliders import SimpleBody, as_rigid_bodies
from coursekit.modelling.symbols import state_variables

MAX_BODIES = 20


class Mechanism(Model):
    """Rigid bodies, the joints between them, and the loads on them.

    Parameters
    ----------
    name
        A title, such as "Four-bar".
    parameters
        Units, defaults and ranges. Any other symbol becomes a parameter with no default.
    bodies
        `Body` objects; or else `Rotor` and `Slider` objects, each with its own loads.
    joints
        `Pin`, `Guide`, `Slot`, `Rod`, `Rolling`, `Gears`, `Rack`, `Screw`, `Cam`, `Rope` and
        `Prescribed`.
    loads
        `Force`, `Torque`, `Gravity`, `Spring`, `Damper`, `Friction`, `Backlash`, `Stop`, `Impact`
        and `Shaft`.
    free
        The coordinates to keep, one for each freedom. By default those that come first.
    guess
        Rough values of the others, which choose between the ways to assemble a loop.
    states
        First-order states with their rates, such as ``{i: (v - R * i) / L}``.
    variables
        Better words, or units, for coordinates and joint forces.
    outputs
        Further results, by the `Variable` that names each.
    requirements
        Inequalities that the parameters must meet.
    trial
        The experiment that explorers and the checker run.
    picture
        A function from the values (``v.r``, ``v.theta``) to a `coursekit.drawing.Scene`, in
        place of the picture that is drawn for you.
    inverse
        The free coordinate in terms of a driven one, where the constraint is not linear.
    follows, contacts, angles
        For rotors and sliders: each driven coordinate in terms of others, as ``{x: r * theta}``;
        the forces that their `Contact` objects use; and helper quantities that those use, such
        as a rod's tilt, with their values.

    Examples
    --------
    >>> import coursekit as ck
    >>> theta = sp.Function("theta")(sp.Symbol("t"))
    >>> ground = ck.Ground(points={"O": (0, 0)})
    >>> bar = ck.Body("bar", 3, 1, points={"O": (0, 0)}, centre=(0, -1), angle=theta)
    >>> swing = ck.Mechanism(
    ...     "Swing", bodies=[bar], joints=[ck.Pin("O", ground, bar)], loads=[ck.Gravity(10)]
    ... )
    >>> swing.equation()
    Eq(30*sin(theta(t)) + 4*Derivative(theta(t), (t, 2)), 0)
    >>> float(ck.simulate(swing, t_end=1.0)["O_y"][0])
    30.0
    """

    assembly: Assembly

    def __init__(
        self,
        name: str,
        parameters: Sequence[Parameter] = (),
        bodies: Sequence[Any] = (),
        follows: Motion | None = None,
        contacts: Sequence[Variable] = (),
        *,
        joints: Sequence[Joint] = (),
        loads: Sequence[Load] = (),
        free: Sequence[Any] | None = None,
        guess: Mapping[Any, float] | None = None,
        states: Mapping[Any, Any] | None = None,
        variables: Sequence[Variable] = (),
        outputs: Mapping[Variable, sp.Expr] | None = None,
        angles: Mapping[Variable, sp.Expr] | None = None,
        inverse: Motion | None = None,
        requirements: Sequence[Requirement] = (),
        trial: Trial | None = None,
        picture: Callable[[Any], Any] | None = None,
    ) -> None:
        self._description: dict[str, Any] = {
            k: v for k, v in locals().items() if k not in ("self", "__class__")
        }
        self.angles, self.inverse = dict(angles or {}), dict(inverse or {})
        given = [body for body in bodies if not isinstance(body, Ground)]
        is_shorthand = bool(given) and all(isinstance(body, SimpleBody) for body in given)
        if is_shorthand:
            taken = [each.name for each in (*parameters, *contacts, *self.angles)]
            variables = [*(body.coordinate for body in given), *variables]
            free = [body.q for body in given if body.q not in (follows or {})]
            given, supports, drawn = as_rigid_bodies(given, follows or {}, contacts, taken)
            joints, loads = [*supports, *joints], [drawn, *loads]
        elif follows or contacts:
            raise ModelError("`follows` and `contacts` are for rotors and sliders. Use `joints`.")
        _check_kinds(given, joints, loads, parameters)
        free = [free] if isinstance(free, str | sp.Expr | Variable) else free
        variables = [*variables, *(q for q in free or () if isinstance(q, Variable))]
        rates, helpers = state_variables(states), {**self.angles, **(outputs or {})}
        layout = Layout(
            given, joints, parameters, variables, list(rates), [v.symbol for v in helpers]
        )
        _check_rigid(layout, is_shorthand)
        assembly = Assembly(
            layout, loads, rates, helpers, None if free is None else list(map(name_of, free)), guess
        )
        if is_shorthand:
            assembly.check_drawn_loads([p.name for p in parameters])
        self.bodies = tuple(bodies) if is_shorthand else tuple(assembly.bodies)
        self.follows = dict(follows or assembly.kinematics.motion)
        self.contacts = tuple(layout.forces[arrow.name] for arrow in assembly.transmitted)
        model = replace(
            assembly.model(name),
            requirements=[*requirements, *layout.requirements],
            trial=trial or Trial(),
            picture=picture,
        )
        super().__init__(**{each.name: getattr(model, each.name) for each in fields(Model)})

    def __new__(cls, *_: Any, **given: Any) -> Any:
        """Give `dataclasses.replace` a plain Model, whose joints' forces are no longer known."""
        if "kinetic" not in given:
            return super().__new__(cls)
        forces = given["assembly"].joint_forces
        given["outputs"] = {v: f for v, f in given["outputs"].items() if v.name not in forces}
        return Model(**given)

    update_wrapper(__new__, __init__, assigned=())  # so that help() shows the arguments

    def attach(self, *elements: Load) -> "Mechanism":
        """Return the mechanism with further loads: `Friction`, `Backlash`, a `Spring` and so on."""
        loads: Any = [*self._description["loads"], *elements]
        return Mechanism(**self._description | {"loads": loads})

    def free_body(self, body: str) -> Any:
        """Return Newton's law for the body with this name, the joints' forces included.

        For a body that is pinned to the ground or slides on it, that is the one equation without
        the ground's reactions. For any other it is a list. `newton` gives all the equations.
        """
        return self._free_body(body).equation()

    def newton(self, body: str | None = None) -> list[Equation]:
        """Return the two force equations and the moment equation of a body, or of every body.

        Forces count along and across a body's guide, or else to the right and upward. Moments are
        about its pin to the ground, or else about its centre of mass.
        """
        chosen = self.assembly.bodies if body is None else [self._free_body(body)]
        return [law.equation for each in chosen for law in each.laws if law.residual != 0]

    def eliminate(self, coordinate: Any = None) -> Elimination:
        """Derive the equations of motion from the free bodies, keeping `coordinate`."""
        is_single = coordinate is not None or len(self.assembly.kinematics.free) == 1
        return Elimination(self.assembly, self._seen_from(coordinate) if is_single else None)

    def equation(self, coordinate: Any = None) -> Equation:
        """Return the equation of motion in `coordinate`, by default the free one."""
        return Elimination(self.assembly, self._seen_from(coordinate)).equation

    def reflect(self, coordinate: Any = None) -> Reflection:
        """Return the inertia, damping and stiffness that `coordinate` feels."""
        return reflect(self.assembly, self._seen_from(coordinate))

    def position(self, coordinate: Any, of: Any = None) -> Any:
        """Return `coordinate` as a function of the coordinate `of`, by default the free ones.

        For a point, such as ``coupler["C"]``, return its (x, y).
        """
        assembly = self.assembly
        placed = assembly.kinematics.placed if of is None else self._seen_from(of).placed
        if isinstance(coordinate, Point):
            return tuple(map(placed, assembly.layout.place(coordinate).xy))
        q = self._coordinate(coordinate)
        if q in assembly.kinematics.q and q not in assembly.kinematics.free:
            raise ModelError(
                f"{name_of(q)} has no short closed form. Get its values from ck.poses."
            )
        return placed(q)

    def gain(self, coordinate: Any, of: Any = None) -> sp.Expr:
        """Return how far `coordinate` moves for each unit of `of`, by default the free one."""
        return self._seen_from(of).gains[self._coordinate(coordinate)]

    def in_terms_of(self, coordinate: Any) -> Model:
        """Return the same system as a model whose one coordinate is `coordinate`."""
        seen = self._seen_from(coordinate)
        if seen.q in self.assembly.kinematics.free:
            return self
        model = self.assembly.model(self.name, seen.motion)
        return replace(
            model, requirements=self.requirements, trial=self.trial, picture=self.picture
        )

    def _free_body(self, name: Any) -> FreeBody:
        bodies = {each.name: each for each in self.assembly.bodies}
        if name_of(name) not in bodies:
            raise ModelError(unknown_name("body", name, bodies))
        return bodies[name_of(name)]

    def _coordinate(self, given: Any) -> sp.Expr:
        known = {name_of(q): q for q in self.assembly.layout.coordinates}
        if name_of(given) not in known:
            raise ModelError(unknown_name("coordinate", name_of(given), known))
        return known[name_of(given)]

    def _seen_from(self, coordinate: Any) -> Viewpoint:
        if len(free := self.assembly.kinematics.free) != 1:
            raise ModelError(
                f"This mechanism has {len(free)} free coordinates, so no single one describes "
                "it. Use eliminate(), newton() or lagrange()."
            )
        q = free[0] if coordinate is None else self._coordinate(coordinate)
        return Viewpoint(self.assembly, q, self.inverse)


def _check_rigid(layout: Layout, is_shorthand: bool) -> None:
    """Refuse a body that changes, for which Newton's laws and Lagrange's would differ."""
    for body in layout.bodies:
        sizes = {"mass": [body.mass], "inertia": [body.inertia], "centre": body.centre}
        for what, parts in (sizes | {f"point {k}": at for k, at in body.points.items()}).items():
            if not any(layout.adopt(part).has(t) for part in parts):
                continue
            fault = f"The {body.name}'s {what} changes as it moves"
            if not is_shorthand:
                raise ModelError(
                    f"{fault}, but a body is rigid and keeps its mass. Give the moving part a "
                    "body and a joint of its own, or use Model.from_energy."
                )
            # Programs written for earlier releases must still run.
            warn(f"{fault}, so `equation` lacks a term. A run follows `lagrange`, which has it.")


def _check_kinds(bodies: Any, joints: Any, loads: Any, parameters: Any) -> None:
    lists = {
        "bodies": (bodies, Body, "ck.Body, or else only ck.Rotor and ck.Slider"),
        "joints": (joints, Joint, "ck.Pin, ck.Guide and the like"),
        "loads": (loads, Load, "ck.Torque, ck.Gravity, ck.Spring and the like"),
        "parameters": (parameters, Parameter, "ck.Parameter"),
    }
    for argument, (listed, kind, example) in lists.items():
        for stray in (each for each in listed if not isinstance(each, kind)):
            raise ModelError(f"`{argument}` takes {example}, but it holds {stray!r:.50}.")
    if not 0 < len(bodies) <= MAX_BODIES:
        raise ModelError(f"Give from 1 to {MAX_BODIES} bodies, not {len(bodies)}.")
