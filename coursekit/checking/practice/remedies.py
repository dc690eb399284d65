"""Which made-up machine exercises which slip."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import count

from coursekit.checking.practice.plans import Dice, plan_of

# The ids of slips; what they have in common, in words; and a level and a feature that tempt them.
_REMEDIES = (
    (
        r"inertia-slope|constant-gain|gain-held|chain-rule|wrong-derivative|steady-crank|constant-speed",
        "a ratio that changes with the position",
        3,
        "yoke",
    ),
    (r"rope|tension-is|assumed-size|massless-(drum|sheave)", "the tension in a rope", 1, "hoist"),
    (r"weight|gravity", "weights", 1, "weight"),
    (
        r"third-law|two-names|same-name|no-reaction|not-touching",
        "the forces between bodies",
        2,
        "gears",
    ),
    (
        r"squared|reflected|wrong-power|inverted|upside-down|not-geared",
        "ratios and their squares",
        2,
        "gears",
    ),
    (r"lead-|turns-", "a screw's lead", 1, "screw"),
    (r"spring", "springs", 1, "spring"),
    (r"damper|drag-helps", "dampers", 1, "damper"),
    (r"reaction|wrong-point|ma-as-force|missing-load", "what belongs in a diagram", 1, "roller"),
    (r"sign|direction|load-helps", "signs", 2, "push"),
    (r"missing-term|left-out|missing-factor", "terms that get left out", 2, "damper"),
)


def remedy(
    slips: Iterable[Collection[str]], met: Collection[str]
) -> tuple[str, int, int, int] | None:
    """Return the kind of slip that recurs most, in how many exercises, and a level and a seed for it.

    `slips` has those of each exercise, and `met` the ids of all that were tried.
    """

    def kind(slip: str) -> tuple[str, int, str] | None:
        return next((each[1:] for each in _REMEDIES if re.search(each[0], slip)), None)

    tally = Counter(found for made in slips for found in dict.fromkeys(map(kind, made)) if found)
    for (words, level, feature), times in tally.most_common(1):
        for seed in count(1) if times > 1 else ():
            is_new = not any(name.startswith(f"practice-{level}-{seed}.") for name in met)
            if is_new and feature in plan_of(level, Dice(f"{level}\n{seed}")).features:
                return words, times, level, seed
    return None
