"""The linear model near an equilibrium: state space, modes and frequency response."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from scipy.linalg import block_diag

from coursekit.errors import CoursekitError, ModelError, unknown_name
from coursekit.modelling.model import Model
from coursekit.modelling.notation import latex, leaves, name_of, t
from coursekit.modelling.symbols import by_name
from coursekit.simulation.compiled import compiled
from coursekit.simulation.equilibrium import require_smooth
from coursekit.simulation.initial_state import initial_state, steady_values


@dataclass(frozen=True)
class Mode:
    """One natural motion: a real pole, or a complex pair.

    Attributes
    ----------
    pole
        The eigenvalue, in 1/s.
    shape
        Each coordinate's complex amplitude, scaled so that the largest is 1.
    """

    pole: complex
    shape: dict[str, complex]

    @property
    def frequency(self) -> float:
        """The natural frequency ωₙ, in rad/s."""
        return abs(self.pole)

    @property
    def damping(self) -> float:
        """The damping ratio ζ, which is negative if the motion grows."""
        return -self.pole.real / abs(self.pole) + 0.0 if self.pole else 0.0

    def __repr__(self) -> str:
        return f"<mode at {self.frequency:.4g} rad/s, damping ratio {self.damping:.3f}>"


@dataclass(frozen=True, repr=False)
class Linear:
    """ż = A z + B u and y = C z + D u, where z, u and y are departures from the equilibrium.

    Attributes
    ----------
    A, B, C, D
        NumPy arrays, or SymPy matrices if asked for.
    states, inputs, outputs
        Their names. The states are the independent positions, their speeds, and then any
        first-order states. Where an input u moves a damper, each speed is less a multiple of u.
    """

    A: Any
    B: Any
    C: Any
    D: Any
    states: list[str]
    inputs: list[str]
    outputs: list[str]

    def _numbers(self) -> list[np.ndarray]:
        if isinstance(self.A, sp.MatrixBase):
            raise ModelError("This needs numbers. Call linearise without symbolic=True.")
        return [self.A, self.B, self.C, self.D]

    def _eigen(self) -> tuple[np.ndarray, np.ndarray]:
        poles, vectors = np.linalg.eig(self._numbers()[0])
        size = np.abs(poles).max()
        # A free body has a double pole at zero, which rounding splits by about √ε.
        real = np.where(np.abs(poles.real) < 1e-11 * size, 0, poles.real)
        poles = np.where(np.abs(poles) < 1e-7 * size, 0, real + 1j * poles.imag)
        order = np.lexsort((poles.real, poles.imag, np.round(np.abs(poles) / (size or 1), 9)))
        return poles[order], vectors[:, order]

    @property
    def poles(self) -> np.ndarray:
        """The eigenvalues of A, slowest first."""
        return self._eigen()[0]

    @property
    def stability(self) -> str:
        """One of "stable", "unstable" and "marginal"; in the last case linearising cannot tell."""
        growth = self.poles.real.max()
        return "unstable" if growth > 0 else "stable" if growth < 0 else "marginal"

    def modes(self) -> list[Mode]:
        """Return the natural motions, slowest first."""
        (poles, vectors), found = self._eigen(), []
        count = sum(f"{name}_dot" in self.states for name in self.states)
        for pole, vector in zip(poles, vectors[:count].T, strict=True):
            if pole.imag >= 0:
                shape = vector / (vector[np.abs(vector).round(12).argmax()] or 1)
                found.append(
                    Mode(complex(pole), dict(zip(self.states, map(complex, shape), strict=False)))
                )
        return found

    def frequency_response(
        self, omega: Any, output: str | None = None, input: str | None = None
    ) -> Any:
        """Return the complex gain at the frequencies `omega` (rad/s), by default first to first."""
        a, b, c, d = self._numbers()
        picks = []
        for kind, name, names in (("output", output, self.outputs), ("input", input, self.inputs)):
            if not names or (name is not None and name not in names):
                raise ModelError(unknown_name(kind, name or "(any)", names))
            picks.append(names.index(name) if name else 0)
        s = 1j * np.asarray(omega, dtype=float)[..., None, None]
        try:
            motion = np.linalg.solve(s * np.eye(len(a)) - a, b[:, [picks[1]]] + 0 * s)
        except np.linalg.LinAlgError:
            raise ModelError(
                "The gain is infinite at one of these frequencies. Leave it out."
            ) from None
        return motion[..., 0] @ c[picks[0]] + d[picks[0], picks[1]]

    def to_scipy(self) -> Any:
        """Return a `scipy.signal.StateSpace`."""
        from scipy.signal import StateSpace

        return StateSpace(*self._numbers())

    def to_control(self) -> Any:
        """Return a python-control `StateSpace`, with its signals named."""
        try:
            import control
        except ImportError:
            raise CoursekitError(
                "This needs python-control. Install it with: pip install control"
            ) from None
        return control.ss(
            *self._numbers(), states=self.states, inputs=self.inputs, outputs=self.outputs
        )

    def __repr__(self) -> str:
        return f"<linear model in {', '.join(self.states)}>"

    def _repr_markdown_(self) -> str:
        def written(matrix: Any) -> str:
            if not isinstance(matrix, sp.MatrixBase):
                noise = 1e-12 * np.abs(matrix).max(initial=0)
                texts = [f"{x:.4g}" if abs(x) > noise else "0" for x in matrix.ravel()]
                matrix = sp.Matrix(
                    *matrix.shape,
                    [sp.Float(x, 4) if x.strip("-").strip("0123456789") else int(x) for x in texts],
                )
            return latex(matrix)

        names = "; ".join(
            f"{kind} `{', '.join(getattr(self, kind))}`"
            for kind in ("states", "inputs", "outputs")
            if getattr(self, kind)
        )
        shown = [
            f"{name} = {written(getattr(self, name))}" for name in ("ABCD" if self.inputs else "AC")
        ]
        return f"Linear model: {names}.\n\n$$" + r",\quad ".join(shown) + "$$"


def linearise(
    model: Model,
    at: Mapping[Any, Any] | None = None,
    values: Mapping[Any, Any] | None = None,
    *,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    symbolic: bool = False,
) -> Linear:
    """Return the linear model for small motions about an equilibrium.

    Parameters
    ----------
    model, values
        As for `simulate`. A signal counts as a constant of its size.
    at
        The equilibrium, such as one from `equilibria`. What is left out is 0.
    inputs, outputs
        Names. By default the applied forces, and the coordinates.
    symbolic
        Keep the parameters as symbols, except those in `values`. Then `at` may hold symbols too,
        and is taken on trust to be an equilibrium.

    Examples
    --------
    >>> import coursekit as ck
    >>> ck.linearise(ck.mechanisms.rotary_actuator(), at={"theta": 0.5}).modes()
    [<mode at 22.36 rad/s, damping ratio 0.112>]
    """
    require_smooth(model, "linearising")
    code = compiled(model)
    if any(constraint.has(code.plain(t)) for constraint in code.constraints) or (
        symbolic and code.m
    ):
        raise ModelError("Linearise this model in minimal coordinates, with no constraints.")
    inputs = (
        _applied_forces(model)
        if inputs is None
        else _names(inputs, "parameter", [p.name for p in model.parameters])
    )
    outputs = _names(outputs or code.state_names[: code.n], "quantity", list(model.variables))

    moved = [rate for rate in model.input_rates if rate.input in inputs]
    pushed = [*inputs, *(rate.name for rate in moved)]

    def make() -> tuple[sp.Matrix, Any]:
        pairs = zip(model.multipliers, code.constraints, strict=True)
        reactions = sum(code.plain(m) * constraint for m, constraint in pairs)
        balance = [
            r - sp.diff(reactions, code.plain(q))
            for r, q in zip(code.residuals, model.q, strict=True)
        ]
        rates = [code.plain(rate) for rate in model.states.values()]
        seen = [code.by_name(model.variable(name).symbol) for name in outputs]
        columns = [
            *code.q,
            *code.speeds,
            *code.states,
            *(model.variable(n).symbol for n in pushed),
            *code.unknowns,
        ]
        rows = sp.Matrix([*balance, *code.constraints, *rates, *seen])
        slopes = rows.jacobian([code.plain(column) for column in columns])
        return slopes, code.generate([*slopes, *balance, *rates], "numpy", with_unknowns=True)

    slopes, function = code.cached(("linear", *pushed, None, *outputs), make)
    if symbolic:
        table, states = _symbolic(model, slopes, at, values), code.state_names
    else:
        table, states = _numeric(model, slopes.shape, function, at, values, pushed)
    size = len(states)
    # With ż = Az + Bu + Eu̇, the state z − Eu obeys an equation with no u̇ in it.
    for column, rate in enumerate(moved, start=size + len(inputs)):
        if any(entry != 0 if symbolic else abs(entry) > 1e-12 for entry in table[size:, column]):
            raise ModelError(
                f"An output holds the speed of {rate.input}. Ask for a position or a speed."
            )
        table[:, size + inputs.index(rate.input)] += table[:, :size] @ table[:size, column]
    a, b, c, d = (
        table[rows, columns]
        for rows in (slice(size), slice(size, None))
        for columns in (slice(size), slice(size, size + len(inputs)))
    )
    return Linear(a, b, c, d, states, inputs, outputs)


def _numeric(
    model: Model, shape: tuple[int, int], function: Any, at: Any, values: Any, inputs: list[str]
) -> tuple[np.ndarray, list[str]]:
    """Return the table [[A, B], [C, D]] at an equilibrium, and the names of its states."""
    code, steady = compiled(model), steady_values(model, values)
    state = initial_state(model, at, list(steady.values()))
    n, m, extra = code.n, code.m, len(code.states)
    width = len(state) + len(inputs)

    def evaluate(multipliers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        numbers = function(0.0, *state, *steady.values(), *np.zeros(n), *multipliers)
        return np.reshape(np.array(numbers[: -n - extra], float), shape), np.array(
            numbers[-n - extra :], float
        )

    matrix, imbalance = evaluate(np.zeros(m))
    jacobian = matrix[n : n + m, :n]
    if m:
        matrix, imbalance = evaluate(np.linalg.lstsq(jacobian.T, imbalance[:n])[0])
    # The rest point may be typed to a few digits, so compare with what a small shift would do.
    sizes = np.abs([*np.maximum(np.abs(state), 0.1), *(steady[name] for name in inputs)])
    balances = [*range(n), *range(n + m, n + m + extra)]
    allowed = 1e-3 * np.abs(matrix[balances, :width]) @ sizes + 1e-12
    if (np.abs(imbalance) > allowed).any() or (m and any(state[n : 2 * n])):
        worst = int(np.argmax(np.abs(imbalance) - allowed))
        fault = (
            f"the forces on {code.state_names[worst]} are out of balance by {-imbalance[worst]:.3g}"
            if worst < n
            else f"{code.state_names[n + worst]} changes by {imbalance[worst]:.3g} a second"
        )
        raise ModelError(
            f"This is not an equilibrium: {fault}. Find one with ck.equilibria, or change an "
            "input to hold it there."
        )

    kept = _independent(jacobian)
    basis = np.eye(n)[:, kept]
    if others := [i for i in range(n) if i not in kept]:
        basis[others] = -np.linalg.solve(jacobian[:, others], jacobian[:, kept])
    reduced = matrix[:, :width] @ block_diag(basis, basis, np.eye(width - 2 * n))
    reduced[n : n + m] = 0
    system = np.vstack([matrix[:n, width:], np.c_[jacobian, np.zeros((m, m))]])
    unknowns = -np.linalg.solve(system, reduced[: n + m])
    speeds = np.eye(len(kept), reduced.shape[1], len(kept))
    rest = reduced[n + m :] + matrix[n + m :, width:] @ unknowns
    names = [code.state_names[i + shift] for shift in (0, n) for i in kept]
    return np.vstack([speeds, unknowns[kept], rest]) + 0.0, [*names, *code.state_names[2 * n :]]


def _names(given: Any, kind: str, known: list[str]) -> list[str]:
    listed = [given] if isinstance(given, str) else given
    return list(by_name(dict.fromkeys(listed), kind, kind, known))


def _applied_forces(model: Model) -> list[str]:
    code, others = compiled(model), sp.Tuple(model.kinetic, model.potential, model.dissipation)
    pushes = sp.Tuple(*model.forces.values(), *model.states.values())

    def is_input(symbol: sp.Symbol) -> bool:
        if not (model.assembly or model.states):
            return True
        # A factor on a speed or a state, such as a motor's constant, is none.
        slopes = sp.Tuple(*(push.diff(symbol) for push in pushes))
        return not slopes.has(symbol, *code.speeds, *code.states)

    found = leaves(pushes) - leaves(others)
    geometry = model.assembly.geometry if model.assembly else ()
    return [
        p.name
        for p in model.parameters
        if p.symbol in found
        and p.name not in geometry
        and not p.symbol.is_nonnegative
        and is_input(p.symbol)
    ]


def _independent(jacobian: np.ndarray) -> list[int]:
    """Choose coordinates that the constraints leave free, preferring those listed first."""
    tied: list[int] = []
    for column in reversed(range(jacobian.shape[1])):
        trial = jacobian[:, [*tied, column]]
        if (
            len(tied) < len(jacobian)
            and np.linalg.svd(trial)[1].min() > 1e-6 * np.abs(jacobian).max()
        ):
            tied.append(column)
    return [column for column in range(jacobian.shape[1]) if column not in tied]


def _symbolic(model: Model, slopes: sp.Matrix, at: Any, values: Any) -> sp.Matrix:
    """Return the table [[A, B], [C, D]] in symbols."""
    code = compiled(model)
    n, width = code.n, slopes.cols - code.n
    given = by_name(at, "at", "position or speed", code.state_names)
    given |= by_name(values, "values", "parameter", [p.name for p in model.parameters])
    rest = dict.fromkeys(
        [
            *code.q,
            *code.speeds,
            *code.states,
            *code.unknowns,
            *(r.symbol for r in model.input_rates),
        ],
        0,
    )
    settings = {
        leaf: given.get(name_of(leaf), rest.get(leaf, leaf))
        for leaf in [*code.arguments, *code.unknowns]
    }
    matrix = slopes.xreplace(
        {code.plain(leaf): sp.sympify(value, strict=True) for leaf, value in settings.items()}
    )
    accelerations = -matrix[:n, width:].LUsolve(matrix[:n, :width])
    speeds = sp.Matrix(n, width, lambda i, j: int(j == i + n))
    rest = matrix[n:, :width] + matrix[n:, width:] * accelerations
    return sp.Matrix.vstack(speeds, accelerations, rest).applyfunc(sp.factor)
