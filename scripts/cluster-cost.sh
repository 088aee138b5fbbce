#!/usr/bin/env bash
# Measures what `run --via` costs: the runner's own CPU time for each slot and for each game, how many
# cores one runner can therefore feed, and the share of a run that goes into launching. It needs Linux.
#   [PLYBENCH=PROGRAM] [TIMED_GAMES=120] scripts/cluster-cost.sh [GAMES [SLOTS]...]
# The default is 20000 games, with 16, 256 and 1250 slots.
set -euo pipefail

plybench=${PLYBENCH:-plybench}
games=${1:-20000}
slot_counts=${*:2}
timed_games=${TIMED_GAMES:-120}
scratch=$(mktemp -d)
runner=
trap '[[ -z $runner ]] || kill "$runner"; wait; rm -rf "$scratch"' EXIT
stand_in="bash '$(dirname "$0")/cluster-stand-in.sh' '$scratch/recording'"

# start PLAYER-KEYS GAMES FLAG...: begins a Linja match.
start() {
    {
        echo "defaults = { $1 }"
        echo "tournament = { games = 'linja', iterations = $(($2 / 2)), opening_turns = 6 }"
        echo "player = [{ name = 'One' }, { name = 'Two' }]"
    } >"$scratch/config.toml"
    rm -rf "$scratch/out"
    : >"$scratch/log"
    "$plybench" run "$scratch/config.toml" --out "$scratch/out" "${@:3}" &>"$scratch/log" &
    runner=$!
}

# Retries a command until it succeeds, and fails if the runner ends first.
await() {
    until "$@"; do
        if [[ ! -e /proc/$runner ]]; then
            "$@" && return
            cat "$scratch/log" >&2
            runner=
            exit 1
        fi
        sleep 0.05
    done
}

stop() {
    kill "$runner" 2>/dev/null || true
    wait "$runner" || true
    runner=
    grep "started again" "$scratch/log" >&2 || true
}

# The CPU seconds of the runner so far, without its children's.
cpu_seconds() {
    local stat
    stat=$(<"/proc/$runner/stat")
    awk -v hertz="$(getconf CLK_TCK)" '{ print ($12 + $13) / hertz }' <<<"${stat##*) }"
}

has_played_all() { grep -q "games done in" "$scratch/log"; }
wall_seconds() { sed -n 's/.*games done in \([0-9.]*\) s/\1/p' "$scratch/log"; }
has_stored() { [[ -e $scratch/out/games.csv ]] && (($(wc -l <"$scratch/out/games.csv") > $1)); }
# Each slot has two processes.
has_launched() { (($(cat /proc/"$runner"/task/*/children | wc -w) >= 2 * $1)); }

random="style = 'random'"
start "$random" 16 --jobs 8 --via "sh -c '\"\$@\" | tee $scratch/recording' sh"
await has_played_all
stop

echo "Slots of 8 cores. One core of the runner feeds 'cores fed', at one game a core every 10 s."
echo "slots  turns/game  CPU ms/game  CPU ms/s for a busy slot  cores fed"
for slots in ${slot_counts:-16 256 1250}; do
    start "$random" $((8 * slots)) --slots "$slots" --via "$stand_in never"
    await has_launched "$slots"
    sleep 2
    launching=$(cpu_seconds)
    sleep 5
    waiting=$(cpu_seconds)
    stop

    # The time for the games includes starting the runner and its slots.
    start "$random" $((100 * games)) --slots "$slots" --via "$stand_in instant"
    await has_stored "$games"
    kill -STOP "$runner"
    figures="$(cpu_seconds) $(wc -l <"$scratch/out/games.csv") $(wc -l <"$scratch/out/turns.csv")"
    kill -CONT "$runner"
    stop
    awk -v slots="$slots" -v launching="$launching" -v waiting="$waiting" '{
        each_game = $1 / $2
        each_slot = (waiting - launching) / 5 / slots
        printf "%5d %11.0f %12.3f %25.3f %10.0f\n", slots, $3 / $2, 1000 * each_game,
            1000 * each_slot, 1 / (each_game / 10 + each_slot / 8) }' <<<"$figures"
done

# timed_match TITLE FLAG...: prints how much of a match with one job lies outside its turns.
timed_match() {
    start "movetime = '10ms', hash_mb = 1" "$timed_games" --jobs 1 "${@:2}"
    await has_played_all
    stop
    # The column is counted from the end, since a turn may hold a comma.
    awk -F, -v title="$1" -v wall="$(wall_seconds)" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == "wall_ms") from_end = NF - i }
        NR > 1 { turns += $(NF - from_end) / 1000 }
        END { printf "%s: %.1f s, of which %.1f%% outside turns\n", title, wall, 100 * (1 - turns / wall) }
    ' "$scratch/out/turns.csv"
}

((timed_games > 0)) || exit 0
echo
echo "$timed_games games at 10 ms a turn"
timed_match "Here"
timed_match "Through a launcher that takes 1 s" --via "sh -c 'sleep 1; exec \"\$@\"' sh"
