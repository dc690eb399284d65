"""The lessons' explorers, now `coursekit.course.gallery`."""

import sys

from coursekit.course.gallery import *
from coursekit.course.gallery import __all__

for _name in __all__:  # each explorer had a module of its own here
    sys.modules[f"{__name__}.{_name}"] = sys.modules[globals()[_name].__module__]
