#!/usr/bin/env bash
# Measures what plybench spends on a turn of an outside engine, beyond the engine's own time.
#
# Two instant engines play on one core, so the time that passes is either theirs or plybench's.
# Their CPU time is taken off, and so is a short run, which leaves out starting up and the charts.
# What remains includes the pipes, the referee and writing the rows. It needs Linux and taskset.
#   scripts/engine-cost.sh [ITERATIONS]        (default: 2000)
set -euo pipefail

plybench=$(command -v "${PLYBENCH:-plybench}")
plybench=$(realpath "$plybench")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure GAME ITERATIONS: prints the microseconds that passed, the engines' share, and the turns.
measure() {
    cat >"$scratch/config.toml" <<CONFIG
defaults = { command = ['$plybench', 'engine', '$1', '--player', 'random'] }
player = [{ name = "A" }, { name = "B" }]
tournament = { games = "$1", iterations = $2 }
CONFIG
    local start end
    start=$(date +%s%N)
    taskset --cpu-list 0 "$plybench" run "$scratch/config.toml" --out "$scratch/out" --fresh --quiet >/dev/null
    end=$(date +%s%N)
    awk -F, -v passed=$(((end - start) / 1000)) \
        'NR > 1 { turns += $11; own += 1000 * ($16 + $17) } END { printf "%.0f %.0f %d\n", passed, own, turns }' \
        "$scratch/out/games.csv"
}

iterations=${1:-2000}
echo "game         turns  engine us/turn  plybench us/turn"
for game in linja connect6; do
    # Random games of Connect6 are five times as long.
    [[ $game == linja ]] || iterations=$((iterations / 5))
    short=$(measure "$game" 20)
    long=$(measure "$game" $((iterations + 20)))
    echo "$short $long" | awk -v game="$game" '{
        turns = $6 - $3; own = $5 - $2
        printf "%-9s %8d %15.1f %17.1f\n", game, turns, own / turns, ($4 - $1 - own) / turns
    }'
done
