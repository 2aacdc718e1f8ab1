# Runs the README's two commands, as written there, on each system that Flatwords supports.
# Tests skip here if they need a browser or a published file that the runner lacks. .ci/run allows no skips.
name: README commands

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux-and-macos:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Build
        run: python3.14 -m venv .venv && .venv/bin/pip install -q -e . && .venv/bin/python build.py
      - name: Test
        run: python3.14 -m venv .venv && .venv/bin/pip install -q -e ".[test]" && .venv/bin/python -m flatwords.install_gensim && .venv/bin/pytest -n 2

  # The only Python that Intel Macs have every wheel for, and on which nothing is compiled.
  previous-python:
    runs-on: macos-15-intel
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -q -e ".[test]" && python build.py && pytest -n 2

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    defaults:
      run:
        shell: cmd
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Build
        run: py -3.14 -m venv .venv && .venv\Scripts\pip install -q -e . && .venv\Scripts\python build.py
      - name: Test
        run: py -3.14 -m venv .venv && .venv\Scripts\pip install -q -e ".[test]" && .venv\Scripts\python -m flatwords.install_gensim && .venv\Scripts\pytest -n 2
