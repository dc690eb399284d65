"""The catalogue, now `coursekit.course.mechanisms`."""

import sys

from coursekit.course.mechanisms import *
from coursekit.course.mechanisms import __all__

for _name in __all__:  # each machine had a module of its own here
    sys.modules[f"{__name__}.{_name}"] = sys.modules[globals()[_name].__module__]
