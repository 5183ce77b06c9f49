name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: 'python -m pip install --only-binary :all: ".[test]"'
      - run: python -m pytest -n 3

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # As root, it can install what is missing and make network namespaces.
      - name: .ci/run
        run: sudo env "PATH=$PATH" .ci/run

  executable:
    strategy:
      fail-fast: false
      matrix:
        # An executable runs only where the C library is as new as the one that it was built with.
        system: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install ".[executable]"
      - run: python -m scripts.build_executable
      - run: dist/p2p-sequence solo --auto hard --json --data-dir data
        shell: bash
      # An artifact's files lose their permissions, which a tar file keeps.
      - run: tar -czf p2p-sequence.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: p2p-sequence-${{ matrix.system }}
          path: p2p-sequence.tar.gz
