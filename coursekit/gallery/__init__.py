"""The lessons' explorers. Each is a function in a file of its own name, loaded on first use."""

import sys
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from coursekit.errors import unknown_name

__all__ = [module.name for module in iter_modules(__path__)]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(unknown_name("explorer", name, __all__))
    return getattr(import_module(f"{__name__}.{name}"), name)


def __dir__() -> list[str]:
    return __all__


class _Gallery(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        # Importing a file binds its name here, which would hide the function of that name.
        is_file = name in __all__ and isinstance(value, ModuleType)
        super().__setattr__(name, getattr(value, name) if is_file else value)


sys.modules[__name__].__class__ = _Gallery
