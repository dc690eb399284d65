"""Time rivals in turn, so that a busy moment hits them alike."""

from collections.abc import Callable
from statistics import median
from time import perf_counter

Row = tuple[str, str, str, str]


def seconds(work: Callable[[], object]) -> float:
    """Return how long one call takes."""
    start = perf_counter()
    work()
    return perf_counter() - start


def side_by_side(*rivals: Callable[[], object], rounds: int, calls: int = 1) -> list[float]:
    """Return each rival's median time, after a round to warm up.

    Short work needs several `calls` a turn, since its rival has just emptied the processor's caches.
    """
    times = [
        [median(seconds(rival) for _ in range(calls)) for rival in rivals]
        for _ in range(rounds + 1)
    ]
    return [median(column) for column in zip(*times[1:], strict=True)]


def shown(time: float) -> str:
    """Write a time to three figures."""
    return f"{time:.3g} s" if time >= 0.9995 else f"{time * 1000:.3g} ms"


def beside(work: str, ours: float, peer: str, theirs: float) -> Row:
    """Return the row that compares our time with a peer's."""
    ratio = f"{theirs / ours:.3g}× as fast" if ours <= theirs else f"{ours / theirs:.3g}× as long"
    return work, shown(ours), f"{peer}: {shown(theirs)}", ratio
