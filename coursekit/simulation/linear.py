"""The linear model near an equilibrium: state space, modes and frequency response."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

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
        Their names. The states are the independent positions, then their speeds.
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
        (poles, vectors), count, found = self._eigen(), len(self.states) // 2, []
        for pole, vector in zip(poles, vectors[:count].T, strict=True):
            if pole.imag >= 0:
                shape = vector / vector[np.abs(vector).round(12).argmax()]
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

    def make() -> tuple[sp.Matrix, Any]:
        constraints = sum(
            code.plain(m) * constraint
            for m, constraint in zip(model.multipliers, code.constraints, strict=True)
        )
        balance = [
            r - sp.diff(constraints, code.plain(q))
            for r, q in zip(code.residuals, model.q, strict=True)
        ]
        rows = [
            *balance,
            *code.constraints,
            *(code.by_name(model.variable(n).symbol) for n in outputs),
        ]
        columns = [
            *code.q,
            *code.speeds,
            *(model.variable(n).symbol for n in inputs),
            *code.unknowns,
        ]
        slopes = sp.Matrix(rows).jacobian([code.plain(column) for column in columns])
        return slopes, code.generate([*slopes, *balance], "numpy", with_unknowns=True)

    slopes, function = code.cached(("linear", *inputs, None, *outputs), make)
    if symbolic:
        return _symbolic(model, slopes, at, values, inputs, outputs)
    parameters = list(steady_values(model, values).values())
    point = [0.0, *initial_state(model, at, parameters), *parameters]
    n, m, k = code.n, code.m, len(inputs)

    def evaluate(multipliers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        numbers = np.array(function(*point, *np.zeros(n), *multipliers), dtype=float)
        return numbers[:-n].reshape(slopes.shape), numbers[-n:]

    matrix, imbalance = evaluate(np.zeros(m))
    jacobian = matrix[n : n + m, :n]
    if m:
        matrix, imbalance = evaluate(np.linalg.lstsq(jacobian.T, imbalance)[0])
    # The rest point may be typed to a few digits, so compare with what a small shift would do.
    sizes = np.abs(
        [
            *np.maximum(np.abs(point[1 : 2 * n + 1]), 0.1),
            *(steady_values(model, values)[i] for i in inputs),
        ]
    )
    allowed = 1e-3 * np.abs(matrix[:n, : 2 * n + k]) @ sizes + 1e-12
    if (np.abs(imbalance) > allowed).any() or (m and any(point[n + 1 : 2 * n + 1])):
        worst = int(np.argmax(np.abs(imbalance) - allowed))
        raise ModelError(
            f"This is not an equilibrium: the forces on {code.state_names[worst]} are out of balance by "
            f"{-imbalance[worst]:.3g}. Find one with ck.equilibria, or change an input to hold it there."
        )

    kept = _independent(jacobian)
    basis = np.eye(n)[:, kept]
    others = [i for i in range(n) if i not in kept]
    if others:
        basis[others] = -np.linalg.solve(jacobian[:, others], jacobian[:, kept])

    def reduced(rows: np.ndarray) -> np.ndarray:
        return np.hstack(
            [rows[:, :n] @ basis, rows[:, n : 2 * n] @ basis, rows[:, 2 * n : 2 * n + k]]
        )

    system = np.vstack([matrix[:n, 2 * n + k :], np.c_[jacobian, np.zeros((m, m))]])
    unknowns = -np.linalg.solve(
        system, np.vstack([reduced(matrix[:n]), np.zeros((m, 2 * len(kept) + k))])
    )
    top = np.eye(len(kept), 2 * len(kept) + k, len(kept))
    motion = np.vstack([top, unknowns[kept]]) + 0.0
    seen = reduced(matrix[n + m :]) + matrix[n + m :, 2 * n + k :] @ unknowns
    states = [code.state_names[i + shift] for shift in (0, n) for i in kept]
    size = len(states)
    return Linear(
        motion[:, :size], motion[:, size:], seen[:, :size], seen[:, size:], states, inputs, outputs
    )


def _names(given: Any, kind: str, known: list[str]) -> list[str]:
    listed = [given] if isinstance(given, str) else given
    return list(by_name(dict.fromkeys(listed), kind, kind, known))


def _applied_forces(model: Model) -> list[str]:
    pushes = {leaf for force in model.forces.values() for leaf in leaves(sp.sympify(force))}
    others = leaves(model.kinetic) | leaves(model.potential) | leaves(model.dissipation)
    return [
        p.name
        for p in model.parameters
        if p.symbol in pushes - others and not p.symbol.is_nonnegative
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


def _symbolic(
    model: Model, slopes: sp.Matrix, at: Any, values: Any, inputs: list[str], outputs: list[str]
) -> Linear:
    code = compiled(model)
    n, width = code.n, 2 * code.n + len(inputs)
    given = by_name(at, "at", "position or speed", code.state_names)
    given |= by_name(values, "values", "parameter", [p.name for p in model.parameters])
    rest = dict.fromkeys([*code.q, *code.speeds, *code.unknowns], 0)
    settings = {
        leaf: given.get(name_of(leaf), rest.get(leaf, leaf))
        for leaf in [*code.arguments, *code.unknowns]
    }
    matrix = slopes.xreplace(
        {code.plain(leaf): sp.sympify(value, strict=True) for leaf, value in settings.items()}
    )
    accelerations = -matrix[:n, width:].LUsolve(matrix[:n, :width])
    motion = (
        sp.Matrix(n, width, lambda i, j: int(j == i + n))
        .col_join(accelerations)
        .applyfunc(sp.factor)
    )
    seen = (matrix[n:, :width] + matrix[n:, width:] * accelerations).applyfunc(sp.factor)
    size = 2 * n
    return Linear(
        motion[:, :size],
        motion[:, size:],
        seen[:, :size],
        seen[:, size:],
        code.state_names,
        inputs,
        outputs,
    )
