"""Save a run or an explorer's view to a file."""

from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.explorers import still
from coursekit.explorers.controls import caption_of
from coursekit.explorers.explorer import Explorer
from coursekit.explorers.standard import view_of
from coursekit.files import write_new
from coursekit.simulation.run import Run
from coursekit.simulation.sweep import Sweep


def save(result: Run | Explorer, path: str | Path) -> None:
    """Save a run, or what an explorer shows now. An existing file is never replaced.

    Parameters
    ----------
    result
        What `simulate` or `explore` returned.
    path
        A name that ends in .csv for the numbers, .png, .svg or .pdf for a figure, or .gif.
    """
    suffix = Path(path).suffix.lower()
    if isinstance(result, Sweep) or not isinstance(result, Run | Explorer):
        raise CoursekitError(f"Only one run or an explorer can be saved, not {result!r:.60}.")
    if isinstance(result, Explorer):
        content = still.render(result.view, suffix, result.on_screen())
    elif suffix == ".csv":
        columns = {"t (s)": result.t}
        for name, variable in result.model.variables.items():
            if not isinstance(result.values.get(name), float):
                columns[f"{name} ({variable.unit})" if variable.unit else name] = result[name]
        for name in ("kinetic", "potential", "supplied", "dissipated"):
            columns[f"{name} energy (J)"] = getattr(result.energy, name)
        content = still.table(columns | still.as_columns(_constants(result)))
    else:
        content = still.render(view_of(result), suffix, still.Shown(settings=_constants(result)))
    write_new(path, content)


def _constants(run: Run) -> dict[str, float]:
    given = ((p, run.values[p.name]) for p in run.model.parameters)
    return {caption_of(p): value for p, value in given if isinstance(value, float)}
