name: Release

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [scripts/release-archive, .github/workflows/release.yml]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        include:
          # A Linux binary needs a glibc at least as new as the one that it was built with. A container
          # keeps that at 2.35, whichever runner images GitHub retires.
          - os: ubuntu-latest
            container: ubuntu:22.04
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container || '' }}
    steps:
      - if: matrix.container
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends build-essential ca-certificates curl git pkg-config
        env:
          DEBIAN_FRONTEND: noninteractive
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: scripts/release-archive dist
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.os }}
          path: dist
          if-no-files-found: error

  draft:
    needs: archive
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - name: Check that the tag is the version in Cargo.toml
        run: ls "shatterbench-${GITHUB_REF_NAME#v}"-*
      - run: |
          sha256sum shatterbench-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes shatterbench-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
