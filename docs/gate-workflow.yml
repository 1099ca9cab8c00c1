# Copy this to .github/workflows/ in a repository of scenes. Fill in ARCHIVE and SHA256 from a release of
# shatterbench and its SHA256SUMS, and name your own scenes in the two gates at the end.
name: Destruction performance

on: pull_request

permissions:
  contents: read

# Written here, because a pull request from a fork gets no variables or secrets.
env:
  ARCHIVE: https://github.com/OWNER/shatterbench/releases/download/v0.2.0/shatterbench-0.2.0-x86_64-unknown-linux-gnu.tar.gz
  SHA256: CHECKSUM

defaults:
  run:
    shell: bash # With pipefail, so that `tee` does not hide the verdict.

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install shatterbench
        run: |
          mkdir "$RUNNER_TEMP/shatterbench"
          cd "$RUNNER_TEMP/shatterbench"
          curl --fail --silent --show-error --location --retry 3 --output archive.tar.gz "$ARCHIVE"
          echo "$SHA256  archive.tar.gz" | sha256sum --check
          tar --extract --file archive.tar.gz --strip-components 1
          pwd >> "$GITHUB_PATH"
      - run: sudo apt-get update && sudo apt-get install --yes valgrind
      # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
      # A change to a scene often makes its pieces fall another way, which counts may not settle. The timed gate still judges it.
      - name: Count instructions
        run: >-
          shatterbench gate --count scenes/*.toml --baseline HEAD^1 --on-inconclusive pass --format markdown --out counted
          | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Time frames, and check the budgets
        if: ${{ !cancelled() }}
        run: shatterbench gate scenes/*.toml --baseline HEAD^1 --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Keep the profiles for KCachegrind
        if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: counted
          path: counted
