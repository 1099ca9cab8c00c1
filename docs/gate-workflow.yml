# Copy this to .github/workflows/ in a repository of scenes. Fill in ARCHIVE and SHA256 from a release of
# shatterbench and its SHA256SUMS, and name your own scenes in the last line.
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
      # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
      - run: shatterbench gate scenes/*.toml --baseline HEAD^1 --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
