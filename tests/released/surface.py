"""Describe the public surface as plain data, so that a release's can be stored and compared."""

import inspect
from importlib import import_module

from typer.main import get_command

from coursekit.cli import app


def arguments(thing):
    """Return [name, kind, default] for each argument, with None where there is no default."""
    try:
        listed = inspect.signature(thing).parameters.values()
    except ValueError:  # an exception, which takes anything
        return []
    return [
        [p.name, p.kind.name, None if p.default is p.empty else _plain(p.default)] for p in listed
    ]


def _plain(default):
    return repr(default) if isinstance(default, int | float | str | None) else "..."


def commands():
    """Return each command's arguments in order, and its flags."""
    return {
        name: {
            "arguments": [p.name for p in command.params if p.param_type_name == "argument"],
            "flags": sorted(
                flag for p in command.params for flag in p.opts + p.secondary_opts if flag[0] == "-"
            ),
        }
        for name, command in get_command(app).commands.items()
    }


def look_up(path):
    """Return what "module:name.member" names."""
    module, _, names = path.partition(":")
    thing = import_module(module)
    for name in names.split("."):
        thing = getattr(thing, name)
    return thing
