# Copy this to .github/workflows/ in a repository of props. Fill in ARCHIVE and SHA256 from a release of
# shatterbench and its SHA256SUMS, and name your own folder and materials in the step "Price this shard".
name: Destruction costs

on:
  workflow_dispatch:
  schedule:
    - cron: "0 3 * * 1"

permissions:
  contents: read

env:
  ARCHIVE: https://github.com/OWNER/shatterbench/releases/download/v0.2.0/shatterbench-0.2.0-x86_64-unknown-linux-gnu.tar.gz
  SHA256: CHECKSUM

defaults:
  run:
    shell: bash

jobs:
  price:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # One unreadable prop should not cancel the other shards.
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8] # Count from 1, up to at most 64.
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - &install
        name: Install shatterbench
        run: |
          mkdir "$RUNNER_TEMP/shatterbench"
          cd "$RUNNER_TEMP/shatterbench"
          curl --fail --silent --show-error --location --retry 3 --output archive.tar.gz "$ARCHIVE"
          echo "$SHA256  archive.tar.gz" | sha256sum --check
          tar --extract --file archive.tar.gz --strip-components 1
          pwd >> "$GITHUB_PATH"
      - name: Install a software rasteriser, for the pictures of the props
        run: sudo apt-get update && sudo apt-get install --yes mesa-vulkan-drivers
      # The renderer is named, because shards that were timed with different renderers do not merge.
      - name: Price this shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: >
          shatterbench costs props --material wood --material 'bottle*=glass'
          --renderer none --shard "$SHARD/$SHARDS" --out "$RUNNER_TEMP/shards/$SHARD"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          overwrite: true
          retention-days: 7

  merge:
    needs: price
    if: ${{ !cancelled() }} # What was priced is reported even if a shard failed.
    runs-on: ubuntu-latest
    steps:
      - *install
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge the shards, and fail if one is missing
        run: shatterbench report shards/* --out prices
      - name: Show the tables in the run's summary
        if: ${{ !cancelled() }}
        run: cat prices/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: prices
          path: prices
          overwrite: true
