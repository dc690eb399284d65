"""Keep Python's garbage collector from holding up a notebook. Elsewhere it is left alone.

Loading SymPy, SciPy and matplotlib makes some hundred thousand objects that last. Searching them
for garbage takes an eighth of the time to load them, and later stalls an explorer.
"""

import gc
from functools import cache

from coursekit.display import shell

WHILE_LOADING = 1_000_000  # new objects between collections; not "never", in case the cell is long


def wait_for_this_cell() -> None:
    """Put off collecting until the end of the running cell, which has more imports to come."""
    if not (running := shell()):
        return
    usual = gc.get_threshold()

    def restore() -> None:
        running.events.unregister("post_execute", restore)
        if gc.get_threshold()[0] == WHILE_LOADING:  # nobody has chosen another since
            gc.set_threshold(*usual)

    running.events.register("post_execute", restore)
    gc.set_threshold(WHILE_LOADING)


@cache
def pass_over_imports() -> None:
    """Never search what has been loaded so far, and look at the rest less often."""
    if shell():
        gc.freeze()
        gc.set_threshold(50_000, 2, 2)
