#!/usr/bin/env bash
# Rebuilds the built-in Connect6 book from the engine's own search. It takes about two minutes.
set -euo pipefail
cd "$(dirname "$0")/.."

book=src/games/connect6/book.txt
cargo run --release -- book --player nodes=1000000 --turns 4 --replies 30 --out "$book" --force
