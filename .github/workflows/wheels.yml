# Builds the Python package's wheels and source archive, and runs the example on each wheel.
# A tag such as v0.2.0 also publishes them, once PyPI trusts this workflow.
#
# This workflow has been linted, but has not yet run.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          rust-toolchain: "1.95"
          manylinux: "2_28"
          # OpenSSL's build needs Perl's core modules.
          before-script-linux: dnf install --assumeyes perl-core
      - name: Run the example
        shell: bash
        run: |
          pip install --no-index --find-links dist repoquarry
          cd "$RUNNER_TEMP"
          python "$GITHUB_WORKSPACE/examples/from_build_to_score.py"
          repoquarry verify dataset
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [wheel, source]
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
