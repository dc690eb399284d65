"""A modeller's own checks, for an answer that no single slip explains: units and limits."""

from coursekit.checking.feedback.comparison import Comparison, Finding, as_text
from coursekit.checking.feedback.dimensions import misfit, unit_of
from coursekit.checking.precision import NoValue
from coursekit.checking.reading.vocabulary import pretty
from coursekit.modelling.notation import time_order


def dimension_fault(pair: Comparison) -> Finding | None:
    """Point to the part of the answer whose dimension is wrong."""
    units = {name: variable.unit for name, variable in pair.variables.items()}
    answer, reference = pair.theirs.expr, pair.ours.expr
    if misfit(reference, units) is not None:
        return None
    if (
        odd := misfit(answer, units, None if pair.is_equation else unit_of(reference, units))
    ) is None:
        return None
    if odd == answer:
        return "dimension", "This does not have the dimension of the quantity asked for."
    return (
        "dimension",
        f"The units do not fit: {as_text(odd)} does not match what stands beside it.",
    )


def _agrees_without(pair: Comparison, name: str) -> bool | None:
    """Tell whether the answer is right with one quantity at zero; None if that case is void."""
    leaf = pair.domain.leaves[name]
    if (
        leaf.is_positive
        or time_order(leaf) > 1
        or (pair.is_equation and name in pair.system.unknowns)
    ):
        return None
    try:
        cases = [pair.sample({**point, name: 0.0}) for point, _ in pair.samples]
        sizes = [sum(abs(term(point)) for term in pair.term_formulas) for point, _ in cases]
        misses = [abs(pair.ours(point) - target) for point, target in cases]
    except NoValue:
        return None
    if not cases or not any([*sizes, *misses]):  # 0 = 0 shows nothing
        return None
    return all(miss <= 1e-9 * size for miss, size in zip(misses, sizes, strict=True))


def leftover_rate(pair: Comparison) -> Finding | None:
    """Point to a speed or an acceleration that should have been eliminated from an expression."""
    extra = sorted(pair.theirs.names - pair.ours.names)
    rates = [name for name in extra if time_order(pair.domain.leaves[name]) > 0]
    if pair.is_equation or not rates:
        return None
    return "leftover-rate", f"This still holds {pair.called(rates[0])}. The answer does without it."


def failing_limit(pair: Comparison) -> Finding | None:
    """Point to a quantity without which the answer is right, so that the fault lies in its terms."""
    if not (innocent := [name for name in pair.names if _agrees_without(pair, name)]):
        return None
    name = min(innocent, key=lambda n: sum(term.has(pair.domain.leaves[n]) for term in pair.terms))
    return (
        "limiting-case",
        f"Try a limiting case: with {pair.called(name)} at zero, yours is right. "
        f"So look at what {pretty(name)} brings in.",
    )


def last_clue(pair: Comparison) -> str:
    """Say where the fault must lie, if anything can be said."""
    absent = sorted(pair.ours.names - pair.theirs.names)
    return f"Nothing in it depends on {pair.called(absent[0])}." if absent else "A hint may help."
