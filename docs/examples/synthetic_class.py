"""Make a synthetic class for hw1.toml, as Canvas would deliver it.

python synthetic_class.py HANDOUT FOLDER     writes submissions.zip and gradebook.csv there
"""

import json
import random
import sys
import zipfile
from pathlib import Path
from typing import Any

FORCE = """def tooth_force(theta, theta_dot, tau, J_p, m, r, b, c, k):
    load = r * (c * theta_dot + k * theta)
    alpha = (tau - b * theta_dot - r * load) / (J_p + m * r**2)
    return {}
answer = tooth_force"""
TENSION = """data = {{p.name: p.default for p in ex_hoist_tension.question.given}}
m, J, r, tau, g = (data[name] for name in ("m", "J", "r", "tau", "g"))
answer = ({}, "N")"""
# For each exercise its points, the right answer, and two wrong ones.
ANSWERS: dict[str, tuple[Any, ...]] = {
    "rack-eom": (
        1,
        """answer = "(J_p + m r^2) θ'' + (b + c r^2) θ' + k r^2 θ = τ" """,
        """answer = "(J_p + m r) θ'' + (b + c r) θ' + k r θ = τ" """,
        """answer = "(J_p + m r^2) θ'' + c r^2 θ' + k r^2 θ = τ" """,
    ),
    "hoist-tension": (
        1,
        *map(TENSION.format, ["m * (g + (tau / r - m * g) / (m + J / r**2))", "m * g", "tau / r"]),
    ),
    "rack-tooth-force": (1, *map(FORCE.format, ["load + m * r * alpha", "load", "m * r * alpha"])),
    "yoke-eom": (
        2,
        """answer = "(J + m r^2 sin^2 θ) θ'' + m r^2 sin θ cos θ θ'^2 + b θ' = τ" """,
        """answer = "(J + m r^2 sin^2 θ) θ'' + b θ' = τ" """,
        """answer = "(J + m r^2 sin^2 θ) θ'' + m r^2 sin(2θ) θ'^2 + b θ' = τ" """,
    ),
}


def answered(handout: str, student_id: str, answers: dict[str, str]) -> str:
    """Return the handout with an id typed in, and some code in place of each blank answer."""
    notebook = json.loads(handout)
    for cell in notebook["cells"]:
        source = "".join(cell["source"]).replace('STUDENT_ID = ""', f'STUDENT_ID = "{student_id}"')
        for name, code in answers.items():
            if (check := f"ex_{name.replace('-', '_')}.check(") in source:
                source = f"{code}\n{check}answer)"
        cell["source"] = source
    return json.dumps(notebook)


def make(handout: Path, folder: Path, size: int = 24) -> dict[str, float | None]:
    """Write the two files, and return the total that each student deserves."""
    rng, text = random.Random(1), handout.read_text("utf-8")
    deserved: dict[str, float | None] = {}
    rows = ["Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (77)", "Points Possible,,,,,5"]
    with zipfile.ZipFile(folder / "submissions.zip", "x", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, size + 1):
            name, user, login = f"student{number:02}", 1000 + number, f"s{number:04}"
            rows.append(f"Student {number:02},{user},,{login},A,")
            picks = {key: rng.choice([1, 1, 1, 1, 2, 2, 3]) for key in ANSWERS}
            answers = {key: ANSWERS[key][pick] for key, pick in picks.items()}
            notebook = answered(text, "s0001" if number == 2 else login, answers)  # one borrowed id
            is_late, is_cut = number == 3, number == 4
            file = f"{name}{'_LATE' * is_late}_{user}_{90000 + number}_hw1.ipynb"
            archive.writestr(file, notebook[:900] if is_cut else notebook)
            earned = sum(ANSWERS[key][0] for key, pick in picks.items() if pick == 1)
            deserved[f"{name}_{user}"] = None if is_cut else earned * (0.8 if is_late else 1)
    rows.append("Student 00,1000,,s0000,A,")  # who hands nothing in
    with (folder / "gradebook.csv").open("x", encoding="utf-8") as gradebook:
        gradebook.write("\n".join(rows) + "\n")
    return deserved


if __name__ == "__main__":
    make(Path(sys.argv[1]), Path(sys.argv[2]))
