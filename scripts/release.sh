# shellcheck shell=bash
# What check-release and check-api share. It leaves the shell in $work, a temporary folder that holds
#   release/  the files of the last release
#   today/    links to the working tree, with a manifest and a lock file of its own for the caller to add to
# Cargo knows a workspace's crates by their paths within it, so today/ finds them, and Bevy, already built.

release=9b82336

cd "$(dirname "$0")/.." || exit
if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
  echo "Skipped the check against the release: this clone lacks commit $release. Try \`git fetch --unshallow\`." >&2
  exit 77
fi

mkdir -p "${CARGO_TARGET_DIR:-target}"
CARGO_TARGET_DIR=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
export CARGO_TARGET_DIR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/release" "$work/today"
git archive $release | tar -x -C "$work/release"
cp Cargo.toml Cargo.lock "$work/today"
for entry in *; do
  [ -e "$work/today/$entry" ] || ln -s "$PWD/$entry" "$work/today"
done
cd "$work" || exit
