#!/usr/bin/env bash
# Formats, lints and type-checks the report's JavaScript, then tests the page in Chromium and Firefox.
# Needs Node.js 20.19 or later. It installs Debian's browsers if there are none.
#   PLYBENCH           the program to test; by default a debug build of this tree
#   CHROMIUM, FIREFOX  the browsers; by default those on the PATH
set -euo pipefail
cd "$(dirname "$0")/.."

# Prints the path of the first of these programs that exists, or else installs the first.
browser() {
    if ! command -v "$@" >/dev/null; then
        local as_root=()
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq >&2
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends "$1" >/dev/null
    fi
    command -v "$@" | sed -n 1p
}
chromium=${CHROMIUM:-$(browser chromium chromium-browser google-chrome)}
firefox=${FIREFOX:-$(browser firefox-esr firefox)}

if [[ -z ${PLYBENCH:-} ]]; then
    cargo build --locked
    PLYBENCH=${CARGO_TARGET_DIR:-$PWD/target}/debug/plybench
fi

npm ci --prefix tests/browser --ignore-scripts --no-audit --no-fund
tools=tests/browser/node_modules/.bin
sources=(src/report/*/*.js tests/browser/*.js)
$tools/prettier --check --print-width 100 "${sources[@]}"
$tools/eslint --config tests/browser/eslint.config.js --max-warnings 0 "${sources[@]}"
$tools/tsc --project tests/browser
export PLYBENCH
CHROMIUM=$chromium FIREFOX='' node --test --test-reporter=spec tests/browser/replay.test.js
FIREFOX=$firefox node --test --test-reporter=spec tests/browser/replay.test.js
