name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      BROWSER_REQUIRED: "1"
      PYTHONUTF8: "1"
      UV_NO_SYNC: "1" # keep the versions of requirements.txt
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - run: uv venv
      - run: uv pip install --requirements requirements.txt --editable ".[test]"
      - run: uv run playwright install --with-deps chromium
      - run: uv run --extra test pytest -n 2
