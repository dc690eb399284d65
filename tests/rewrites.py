"""Seeded changes to a reference answer: ones that keep it right, and ones that make it wrong."""

import sympy as sp

from coursekit.checking import EquationQuestion
from coursekit.modelling.notation import leaves, name_of, time_order
from coursekit.modelling.standard_form import split_terms


def _parts(question):
    is_equation = isinstance(question, EquationQuestion)
    return list(question.residuals if is_equation else question.entries)


def _packed(question, parts):
    if isinstance(question, EquationQuestion):
        return [p if isinstance(p, sp.Eq) else sp.Eq(p, 0, evaluate=False) for p in parts]
    shape = getattr(question.reference, "shape", None)
    return sp.Matrix(*shape, parts) if shape else parts[0] if len(parts) == 1 else parts


def _terms(expr):
    return list(sp.Add.make_args(sp.Add(*split_terms(expr))))


def _reshaped(expr, rng):
    squares = {f**2: 1 - sp.cos(*f.args) ** 2 for f in expr.atoms(sp.sin)}
    quarter_turns = {f: sp.sin(sp.pi / 2 - f.args[0], evaluate=False) for f in expr.atoms(sp.cos)}
    forms = [
        lambda: sp.Add(*_terms(expr)),
        lambda: sp.together(expr),
        lambda: expr.xreplace(squares),
        lambda: expr.xreplace(quarter_turns),
        lambda: sp.Add(*(0.1 * 3 * term / 0.3 for term in _terms(expr))),
    ]
    return rng.choice(forms)()


def rewrite(question, rng):
    """Return the reference in another form, and in symbols with no assumptions."""
    parts = [_reshaped(part, rng) for part in _parts(question)]
    if isinstance(question, EquationQuestion):
        constants = [v.symbol for v in question.variables if v.symbol.is_nonnegative]
        rng.shuffle(parts)
        if len(parts) > 1:
            parts[0] += rng.choice([2, -1]) * parts[1]
        for i, part in enumerate(parts):
            scale = rng.choice([-3, sp.Rational(1, 7), *constants, *(1 / c**2 for c in constants)])
            terms = sp.Add.make_args(part)
            moved = sp.Add(*rng.sample(terms, len(terms) // 2))
            parts[i] = sp.Eq(-moved * scale, (part - moved) * scale, evaluate=False)
    bare = {s: sp.Symbol(s.name) for part in parts for s in part.atoms(sp.Symbol)}
    return _packed(question, [_swapped(part, bare) for part in parts])


def _swapped(part, swaps):
    if isinstance(part, sp.Eq):
        return sp.Eq(part.lhs.xreplace(swaps), part.rhs.xreplace(swaps), evaluate=False)
    return part.xreplace(swaps)


def as_typed(answer, rng):
    """Return a SymPy answer as the text that a student might type."""
    if isinstance(answer, list):
        return "; ".join(as_typed(part, rng) for part in answer)
    if isinstance(answer, sp.Eq):
        return f"{as_typed(answer.lhs, rng)} = {as_typed(answer.rhs, rng)}"
    if isinstance(answer, sp.MatrixBase):
        rows = (", ".join(as_typed(entry, rng) for entry in row) for row in answer.tolist())
        return "[" + ", ".join(f"[{row}]" for row in rows) + "]"

    def spelled(leaf):
        if time_order(leaf) > 0 and rng.random() < 0.5:
            return name_of(leaf.expr) + "'" * time_order(leaf)
        return name_of(leaf).replace("theta", rng.choice(["theta", "θ"]))

    text = str(answer.xreplace({leaf: sp.Symbol(spelled(leaf)) for leaf in leaves(answer)}))
    return text.replace("**", "^").replace("*", rng.choice(["*", " ", "·"])).replace("-", "−")


def mutations(question, rng, count):
    """Yield answers with one term changed, each with the diagnosis that it should get."""
    parts = _parts(question)
    either_way = {c.name for c in getattr(question.model, "contacts", ())}
    either_way |= set(getattr(question, "either_way", None) or ())
    is_equation = isinstance(question, EquationQuestion)
    for kind in rng.sample(["missing-term", "wrong-sign", "wrong-factor", "wrong-power"], count):
        place = rng.choice([i for i, part in enumerate(parts) if part != 0])
        terms = _terms(parts[place])
        term = rng.choice(terms)
        factors = {f.as_base_exp()[0] for f in sp.Mul.make_args(term)}
        constants = sorted((f for f in factors if f.is_Symbol and f.is_nonnegative), key=str)
        if (
            (kind == "wrong-power" and not constants)
            or (kind == "missing-term" and len(terms) < 2)
            or (is_equation and len(terms) < 2)
            # Turning a constraint force round is no mistake.
            or (
                is_equation
                and kind == "wrong-sign"
                and either_way & set(map(name_of, leaves(term)))
            )
        ):
            continue
        factor = {"missing-term": 0, "wrong-sign": -1, "wrong-factor": rng.choice([2, 3, 0.5])}
        slip = factor[kind] if kind in factor else rng.choice(constants) ** rng.choice([-1, 1])
        changed = sp.Add(*terms) + (slip - 1) * term
        yield _packed(question, [*parts[:place], changed, *parts[place + 1 :]]), kind
