"""The `coursekit` command, which is also `python -m coursekit`."""

import sys


def main() -> None:
    """Run a command. The doctor goes round Typer, which may be the very thing that is broken."""
    if sys.argv[1:] == ["doctor"]:
        from coursekit.doctor import report

        sys.exit(report())
    from coursekit.cli import app

    app(prog_name="coursekit")


if __name__ == "__main__":
    main()
