#!/usr/bin/env bash
# Measures what the harness itself costs: games a second and peak memory with random Linja players,
# and what a second job gains when players search. It needs GNU time, taskset and an idle machine.
#   scripts/harness-cost.sh [GAMES]...        (default: 100000 1000000)
set -euo pipefail

plybench=${PLYBENCH:-plybench}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure LABEL CORES JOBS GAMES PLAYER-KEYS
measure() {
    cat >"$scratch/config.toml" <<CONFIG
defaults = { $5 }
player = [{ name = "A" }, { name = "B" }]
tournament = { games = "linja", iterations = $(($4 / 2)) }
CONFIG
    env time --format '%e %M' --output "$scratch/time" taskset --cpu-list "$2" \
        "$plybench" run "$scratch/config.toml" --jobs "$3" --out "$scratch/out" --fresh --quiet \
        >/dev/null 2>"$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }
    awk -v label="$1" -v jobs="$3" -v games="$4" \
        '{ printf "%-8s %4d %9d %8.2f %9.0f %8.0f\n", label, jobs, games, $1, games / $1, $2 / 1024 }' \
        "$scratch/time"
}

(($#)) || set -- 100000 1000000
echo "players  jobs     games  seconds   games/s peak MiB"
for games in "$@"; do
    measure random 0 1 "$games" 'style = "random"'
done
measure depth-5 0,1 1 400 'depth = 5'
measure depth-5 0,1 2 400 'depth = 5'
