"""Small synthetic submissions, and the command line."""

import csv
import json

from typer.testing import CliRunner

from coursekit.cli import app

THREE = 'title = "Homework 1"\nexercises = ["rack-eom", "actuator-frequency", "crank-gain"]\n'
RACK = "(J_p + m r^2) θ'' + (b + c r^2) θ' + k r^2 θ = τ"
GAIN = "-r sin θ - r^2 sin θ cos θ / sqrt(l^2 - r^2 sin^2 θ)"
FIRST = f'import coursekit as ck\nck.exercise("rack-eom").check("{RACK}")'
SECOND = 'ck.exercise("actuator-frequency").check("20 rad/s")'
THIRD = f'ck.exercise("crank-gain").check("{GAIN}")'


def notebook(*sources, **metadata):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"source": source} for source in sources]
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, ensure_ascii=False).encode()


def with_second(*sources):
    return notebook(FIRST, *sources, THIRD)


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def command(*arguments, code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
