"""Lets `python -m coursekit` stand in for the `coursekit` command."""

from coursekit.cli import app

if __name__ == "__main__":
    app(prog_name="coursekit")
