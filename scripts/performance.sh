#!/usr/bin/env bash
# Reproduces the tables in docs/measurements.md. It needs two idle cores.
#   scripts/performance.sh [bench | cold | simulated | costs | speedup | ceiling | overrun | peer]...   (default: all)
#   PLYBENCH  the program to measure; by default a release build of this tree
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -z ${PLYBENCH:-} ]]; then
    cargo build --release --locked
    PLYBENCH=${CARGO_TARGET_DIR:-target}/release/plybench
fi
out=results/performance
mkdir -p "$out"

# run CONFIG NAME
run() {
    "$PLYBENCH" run "$1" --out "$out/$2" --fresh --quiet
}

# serial_ms GAME DEPTH POSITION
serial_ms() {
    "$PLYBENCH" analyse "$1" --position "$3" --player "depth=$2,threats=false" --csv |
        awk -F, 'NR == 2 { print $7 }'
}

# warm_ms GAME DEPTH POSITION: the same after an untimed search, since an idle core starts slowly.
warm_ms() {
    serial_ms "$1" $(($2 - 1)) "$3" >/dev/null
    serial_ms "$@"
}

# ceiling GAME DEPTH: what two cores give two searches that share nothing.
ceiling() {
    for _ in 1 2 3; do
        grep -v '^#' "configs/positions/$1.txt" | while read -r position; do
            warm_ms "$@" "$position"
            warm_ms "$@" "$position" &
            warm_ms "$@" "$position"
            wait
        done
    done | paste - - - | awk -v game="$1" '{ sum += log($1 / $2 + $1 / $3) } END {
        printf "%s: two searches at once do %.2f times the work of one\n", game, exp(sum / NR) }'
}

# The median of the numbers on standard input.
median() {
    sort -g | awk '{ all[NR] = $1 } END { print (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}

# cold_run GAME DEPTH: the speed-up of two threads and their node overhead. Each search is in a new
# process, with no warm-up.
cold_run() {
    grep -v '^#' "configs/positions/$1-held-out.txt" | while read -r position; do
        for threads in 1 2 2 1 1 2 2 1 1 2 2 1 1 2 2 1 1 2; do
            "$PLYBENCH" analyse "$1" --position "$position" --player "depth=$2,threads=$threads,threats=false" --csv |
                awk -F, -v threads="$threads" 'NR == 2 { print threads, $7, $6 }'
        done >"$out/cold.txt"
        for threads in 1 2; do
            awk -v threads="$threads" '$1 == threads { print $2 }' "$out/cold.txt" | median
            awk -v threads="$threads" '$1 == threads { print $3 }' "$out/cold.txt" | median
        done | paste -s -
    done | awk -v game="$1" '{ time += log($1 / $3); serial += log($1); nodes += log($4 / $2) } END {
        printf "%s: cold speed-up %.3f, node overhead %.1f%%, serial %.0f ms\n",
            game, exp(time / NR), 100 * (exp(nodes / NR) - 1), exp(serial / NR) }'
}

cold() {
    for _ in 1 2 3; do
        cold_run linja 8
        cold_run connect6 7
    done
}

overrun() {
    cat >"$out/overrun.toml" <<'TOML'
defaults = { movetime = "20ms" }
player = [{ name = "Serial" }, { name = "Parallel", threads = 2 }]
tournament = { games = ["linja", "connect6"], iterations = 10 }
TOML
    run "$out/overrun.toml" overrun >/dev/null
    for player in Serial Parallel; do
        # Turns that ended early would flatter the percentile.
        awk -F, -v player="$player" '$3 == player && $9 >= 20 { print $9 - 20 }' "$out/overrun/turns.csv" |
            sort -g | awk -v player="$player" '{ late[NR] = $1 } END {
                printf "%s: overrun of 20 ms in %d turns: median %.3f, 99th percentile %.3f, most %.3f ms\n",
                    player, NR, late[int((NR + 1) / 2)], late[int((99 * NR + 99) / 100)], late[NR] }'
    done
}

(($#)) || set -- bench cold simulated costs speedup ceiling overrun peer
for part; do
    case $part in
    bench) "$PLYBENCH" bench ;;
    cold) cold ;;
    simulated) run configs/simulated.toml simulated ;;
    costs) cargo bench --locked --bench costs ;;
    speedup) run configs/speed.toml speed ;;
    ceiling) ceiling linja 9 && ceiling connect6 8 ;;
    overrun) overrun ;;
    peer) cargo bench --locked --bench peer ;;
    *) echo "usage: $0 [bench | cold | simulated | costs | speedup | ceiling | overrun | peer]..." >&2 && exit 2 ;;
    esac
done
