"""The lessons' explorers. Each is a function in a file of its own name, loaded on first use."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from coursekit.errors import unknown_name

__all__ = [module.name for module in iter_modules(__path__)]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(unknown_name("explorer", name, __all__))
    # Importing binds the name to the module; the function takes its place.
    globals()[name] = getattr(import_module(f"{__name__}.{name}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
