#!/usr/bin/env bash
# Measures what the harness itself costs. It needs Linux, GNU time, two idle cores, and 2 GB of
# disk for a million games.
#   scripts/harness-cost.sh [games N | jobs | crowd]...        (default: all of them)
set -euo pipefail

plybench=${PLYBENCH:-plybench}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Reads a run's progress, and notes the time and the peak memory when its last game has ended.
note_end_of_play() {
    while read -r line; do
        if [[ $line =~ games\ done\ in\ ([0-9.]+) ]]; then
            awk -v seconds="${BASH_REMATCH[1]}" '/^VmHWM/ { print seconds, $2 }' \
                "/proc/$(<"$scratch/pid")/status" >"$scratch/play"
        elif [[ $line == error* ]]; then
            echo "$line" >&2
        fi
    done
}

# measure PLAYER-KEYS PLAYERS ITERATIONS JOBS: a Linja round robin.
measure() {
    local keys=$1 players=$2 iterations=$3 jobs=$4
    {
        echo "defaults = { $keys }"
        echo "tournament = { games = 'linja', iterations = $iterations }"
        echo "player = [$(seq --format "{ name = 'P%g' }," "$players")]"
    } >"$scratch/config.toml"
    rm -rf "$scratch/out"
    # shellcheck disable=SC2016
    env time --format '%e %U %S %M' --output "$scratch/whole" \
        sh -c 'echo $$ >"$0/pid" && exec "$@"' "$scratch" \
        "$plybench" run "$scratch/config.toml" --jobs "$jobs" --out "$scratch/out" \
        2>&1 >/dev/null | note_end_of_play
    echo "$players $jobs $((players * (players - 1) * iterations))" \
        "$(<"$scratch/play") $(<"$scratch/whole") $(wc -c <"$scratch/out/report.html")" |
        awk -v keys="$keys" '{
            printf "%-16s %7d %4d %8d %7.1f %7.0f %8.0f %8.1f %7.1f %8.0f %7.0f\n",
                keys, $1, $2, $3, $4, $3 / $4, $5 / 1024, $6, $7 + $8, $9 / 1024, $10 / 1024 }'
}

(($#)) || set -- games 100000 games 1000000 crowd jobs
echo "                                       -------- playing -------  ---- whole command -----  report"
echo "keys             players jobs    games seconds games/s peak MiB  seconds   CPU s peak MiB     KiB"
while (($#)); do
    case $1 in
    games)
        shift
        measure "style = 'random'" 2 $(($1 / 2)) 1
        ;;
    crowd) measure "style = 'random'" 30 20 1 ;;
    jobs) for jobs in 1 2 1 2; do measure "depth = 4" 2 400 "$jobs"; done ;;
    *) echo "usage: $0 [games N | jobs | crowd]..." >&2 && exit 2 ;;
    esac
    shift
done
