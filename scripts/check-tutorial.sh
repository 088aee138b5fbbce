#!/usr/bin/env bash
# Follows the guides that write Rust, in a crate outside the checkout: it writes each block that names
# a file, and runs each block of commands. It makes an optimised build, which takes some minutes.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$root" "$scratch/plybench"
cd "$scratch"

awk '
    /^```sh$/ { block = "commands"; next }
    /^```[a-z]+ / { block = "file"; print "cat > " $2 " <<\"END_OF_FILE\""; next }
    /^```$/ { if (block == "file") print "END_OF_FILE"; block = ""; next }
    block { print }
' "$root"/docs/guides/{game,idea}.md >steps.sh
# The second guide replaces the program, so the game's test runs before that.
sed -i '/run first.toml/a cargo test --release' steps.sh
bash -eux steps.sh
test -s kalah/results/first/report.html
test -s kalah/results/futility/report.html
