name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: clippy, rustfmt
      # No other branch can read a pull request's cache, and it would push main's out.
      - uses: Swatinem/rust-cache@v2
        with:
          save-if: ${{ github.ref == 'refs/heads/main' }}
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          CARGO_TARGET_DIR: ${{ github.workspace }}/target

  test-and-measure:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
        with:
          shared-key: release
          save-if: ${{ github.ref == 'refs/heads/main' }}
      - run: cargo test --release --locked
      - run: cargo run --release --locked -- run --profile native --renderer none --no-stills --label "$RUNNER_OS" --out results
      - uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.os }}
          path: results

  report:
    needs: test-and-measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
        with:
          shared-key: release
          save-if: ${{ github.ref == 'refs/heads/main' }}
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: runners
      - run: |
          cargo run --release --locked -- report runners/* --out report
          cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: report

  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
        with:
          shared-key: release
          save-if: ${{ github.ref == 'refs/heads/main' }}
      - run: sudo apt-get update && sudo apt-get install --yes valgrind
      # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
      - name: Count instructions
        run: >-
          cargo run --release --locked --
          gate --count --baseline HEAD^1 --on-inconclusive pass --format markdown --out gate/counted
          | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Time frames
        if: ${{ !cancelled() }}
        run: >-
          cargo run --release --locked --
          gate --baseline HEAD^1 --renderer none --on-inconclusive pass --format markdown --out gate/timed
          | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate
