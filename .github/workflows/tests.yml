name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # weekly, against the newest dependencies: teaching notebooks die of rot
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install uv
      - name: Take the newest dependencies
        if: github.event_name == 'schedule'
        run: uv lock --upgrade
      - name: Install the sandbox, and the programs that tests use
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --no-install-recommends -y bubblewrap libreoffice-calc octave poppler-utils
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Check the style, the types and the imports
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: uv sync --group dev && uv run ruff check && uv run ruff format --check && uv run mypy && uv run lint-imports
      - name: Run the tests
        run: uv run --group dev --python ${{ matrix.python }} pytest --all
        env:
          # Only Linux has every program, so elsewhere a test that lacks one is skipped.
          CI: ${{ runner.os == 'Linux' && '1' || '' }}
