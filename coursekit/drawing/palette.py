"""Colours by role, each for a light and a dark page.

The hues are Okabe and Ito's, which readers with a colour-vision deficiency can tell apart.
Colour is never the only cue: curves also differ in their dashes, and arrows have labels.
"""

PALETTE = {
    "ink": ("#222222", "#e8e8e8"),
    "paper": ("#ffffff", "#111111"),
    "faint": ("#777777", "#a0a0a0"),
    "slate": ("#5a6b7b", "#a9b8c6"),
    "metal": ("#e2e2e2", "#444444"),
    "driver": ("#cde6f7", "#23506e"),
    "driven": ("#fbe5b6", "#6b5018"),
    "blue": ("#0072b2", "#56b4e9"),
    "red": ("#d55e00", "#ff8a3d"),
    "green": ("#008a64", "#2fc79b"),
    "purple": ("#b8568c", "#e69ac4"),
    "orange": ("#c98a00", "#f0c040"),
}
CURVES = ("blue", "red", "green", "purple", "orange", "faint")
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 1.6), (1, 1.4), (5, 1.4, 1, 1.4), (8, 2), (2, 2))
LOADS = {
    "drive": "blue",
    "constraint": "red",
    "spring": "green",
    "damper": "purple",
    "weight": "ink",
    "support": "slate",
    "friction": "purple",
    "contact": "red",
}


def light(role: str | None) -> str:
    """Return a role's colour on a white page."""
    return "none" if role is None else PALETTE[role][0]
