"""Answers as plain data, so that they can leave a student's process as JSON.

`decode` trusts nothing: it builds only the kinds of object listed here, and evaluates no text.
"""

from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from coursekit.checking.formula import FUNCTIONS, audit
from coursekit.checking.judging.function_calls import Called
from coursekit.checking.reading.quantities import from_object, is_sympy_unit
from coursekit.checking.reading.units import write_unit
from coursekit.checking.reading.vocabulary import worked_out
from coursekit.checking.verdict import Undecided, Unreadable, Verdict

MAX_ENTRIES = 20_000
_CONSTANTS = {
    str(c): c for c in (sp.pi, sp.E, sp.I, sp.oo, -sp.oo, sp.zoo, sp.nan, sp.true, sp.false)
}
_OPERATIONS = {name: getattr(sp, name) for name in ("Add", "Mul", "Pow", "Piecewise", *FUNCTIONS)}
_PROBLEMS = ("incorrect", "unattempted", "unreadable", "undecided")


def encode(answer: Any) -> Any:
    """Return an answer as JSON data. One that cannot be carried becomes the reason why."""
    try:
        return _encode(answer)
    except Unreadable as error:
        return _encode(Verdict("unreadable", str(error), error.mistake))
    except Undecided as error:
        return _encode(Verdict("undecided", str(error)))
    except Exception as error:
        return _encode(Verdict("undecided", f"It could not be read ({type(error).__name__})."))


def _encode(thing: Any) -> Any:
    if thing is None or isinstance(thing, str):
        return thing
    if isinstance(thing, bool | np.bool_):
        return bool(thing)
    if isinstance(thing, Verdict):
        return ["problem", thing.status, thing.message, thing.mistake]
    if isinstance(thing, Called):
        return ["called", _encode(thing.results), _encode(thing.problem)]
    if hasattr(thing, "unit_items") or (isinstance(thing, sp.Mul) and thing.find(is_sympy_unit)):
        quantity = from_object(thing, {})
        return ["tuple", quantity.number, write_unit(quantity.unit)]
    if isinstance(thing, sp.Basic | sp.MatrixBase):
        thing = sp.sympify(thing)
        audit(thing)
        return _encode_tree(worked_out(thing))
    if isinstance(thing, Integral):
        audit(sp.Integer(int(thing)))
        return int(thing)
    if isinstance(thing, Real | Decimal):
        return float(thing)
    if not isinstance(thing, np.ndarray | list | tuple | set | dict):
        raise Unreadable(f"A {type(thing).__name__} is not an answer to this question.")
    if (thing.size if isinstance(thing, np.ndarray) else len(thing)) > MAX_ENTRIES:
        raise Unreadable(f"This has more than {MAX_ENTRIES} entries, which no answer here needs.")
    if isinstance(thing, np.ndarray):
        return ["array", _encode(thing.tolist())]
    if isinstance(thing, dict):
        return ["dict", *map(_encode, thing.items())]
    return ["tuple" if isinstance(thing, tuple) else "list", *map(_encode, thing)]


def _encode_tree(node: sp.Basic) -> list[Any]:
    kind = type(node).__name__
    if node.is_Symbol or isinstance(node, sp.MatrixSymbol):
        return ["symbol", node.name]
    if isinstance(node, sp.MatrixBase | sp.MatrixExpr):
        return ["matrix", _encode(sp.Matrix(node).tolist())]
    if node.is_Rational:
        return ["rational", int(node.p), int(node.q)]
    if node.is_Float:
        return ["float", float(node)]
    if node.is_Atom and str(node) in _CONSTANTS:
        return ["constant", str(node)]
    if isinstance(node, AppliedUndef):
        return ["function", kind, *map(_encode_tree, node.args)]
    if isinstance(node, sp.Derivative):
        return ["derivative", *map(_encode_tree, (node.expr, *node.variables))]
    if kind == "ExprCondPair":
        return ["tuple", *map(_encode_tree, node.args)]
    if kind not in _OPERATIONS:
        raise Undecided(f"The checker cannot evaluate {kind}. Work that part out first.")
    return [kind, *map(_encode_tree, node.args)]


def decode(data: Any) -> Any:
    """Rebuild what `encode` returned. Anything else raises an exception."""
    if not isinstance(data, list):
        return data
    kind, parts = data[0], [decode(part) for part in data[1:]]
    match kind, parts:
        case "list", _:
            return parts
        case "tuple", _:
            return tuple(parts)
        case "dict", _:
            return dict(parts)
        case "array", [entries]:
            return np.array(entries)
        case "matrix", [list(rows)]:
            return sp.ImmutableMatrix([_symbolic(row) for row in rows])
        case "problem", [status, str(message), str() | None as mistake] if status in _PROBLEMS:
            return Verdict(status, message[:500], mistake and mistake[:40])
        case "called", [list(results), Verdict() | None as problem]:
            return Called([np.asarray(result, dtype=float) for result in results], problem)
        case "symbol", [str(name)]:
            return sp.Symbol(name)
        case "rational", [int(top), int(bottom)]:
            return sp.Rational(top, bottom)
        case "float", [float(value)]:
            return sp.Float(value)
        case "constant", [str(name)]:
            return _CONSTANTS[name]
        case "function", [str(name), *arguments]:
            return sp.Function(name)(*_symbolic(arguments))
        case "derivative", _:
            return sp.Derivative(*_symbolic(parts), evaluate=False)
        case "Piecewise", _:
            return sp.Piecewise(*(tuple(_symbolic(pair)) for pair in parts), evaluate=False)
    return _OPERATIONS[kind](*_symbolic(parts), evaluate=False)


def _symbolic(parts: Any) -> list[sp.Basic]:
    """Refuse text where SymPy would evaluate it."""
    if not all(isinstance(part, sp.Basic) for part in parts):
        raise TypeError("not an expression")
    return list(parts)
