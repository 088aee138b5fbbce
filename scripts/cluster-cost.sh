#!/usr/bin/env bash
# Measures what `run --via` costs: the runner's own CPU time for each game, with slots whose games
# take no time, and the share of a run that goes into launching. It needs Linux.
#   [PLYBENCH=PROGRAM] [TIMED_GAMES=200] scripts/cluster-cost.sh [GAMES [SLOTS]...]
# The default is 40000 games, with 1, 16, 256 and 1250 slots.
set -euo pipefail

plybench=${PLYBENCH:-plybench}
games=${1:-40000}
slot_counts=${*:2}
timed_games=${TIMED_GAMES:-200}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Reads a run's progress. When its last game has ended, prints the seconds that the games took and
# the CPU seconds of the runner alone, without its children's or the report's.
at_end_of_play() {
    local pid stat
    while read -r line; do
        if [[ $line =~ games\ done\ in\ ([0-9.]+) ]]; then
            read -r pid <"$scratch/pid"
            read -r stat <"/proc/$pid/stat"
            awk -v wall="${BASH_REMATCH[1]}" -v hertz="$(getconf CLK_TCK)" \
                '{ print wall, ($12 + $13) / hertz }' <<<"${stat##*) }"
        elif [[ $line == error* || $line == *"started again"* ]]; then
            echo "$line" >&2
        fi
    done
}

# play PLAYER-KEYS GAMES FLAG...: a Linja match.
play() {
    {
        echo "defaults = { $1 }"
        echo "tournament = { games = 'linja', iterations = $(($2 / 2)), opening_turns = 6 }"
        echo "player = [{ name = 'One' }, { name = 'Two' }]"
    } >"$scratch/config.toml"
    rm -rf "$scratch/out"
    : >"$scratch/launches"
    # shellcheck disable=SC2016
    sh -c 'echo $$ >"$0/pid" && exec "$@"' "$scratch" \
        "$plybench" run "$scratch/config.toml" --out "$scratch/out" "${@:3}" 2>&1 >/dev/null |
        at_end_of_play
}

# A launcher that counts its launches, and first waits for as many seconds as its argument says.
# shellcheck disable=SC2016
printf '%s\n' "echo >>'$scratch/launches'" 'sleep "$1"' shift 'exec "$@"' >"$scratch/launcher.sh"
launcher="sh '$scratch/launcher.sh'"

echo "slots launches    games turns/game  seconds  runner's CPU ms/game  cores fed at a game in 10 s"
for slots in ${slot_counts:-1 16 256 1250}; do
    times=$(play "style = 'random'" "$games" --via "$launcher 0" --slots "$slots")
    echo "$slots $(wc -l <"$scratch/launches") $games $(wc -l <"$scratch/out/turns.csv") $times" |
        awk '{ printf "%5d %8d %8d %10.0f %8.1f %21.3f %28.0f\n",
               $1, $2, $3, $4 / $3, $5, 1000 * $6 / $3, 10 * $3 / $6 }'
done

# Each turn takes its whole time, so the games are as long here as through the launcher.
keys="movetime = '10ms', hash_mb = 1"
direct=$(play "$keys" "$timed_games" --jobs 1)
launched=$(play "$keys" "$timed_games" --jobs 1 --via "$launcher 1")
echo "$timed_games $direct $launched $(wc -l <"$scratch/launches")" | awk '{
    printf "\n%d games at 10 ms a turn: %.1f s here, and %.1f s through a launcher that takes 1 s\n", $1, $2, $4
    printf "launches: %d; share of launching and messages: %.1f%%\n", $6, 100 * ($4 - $2) / $4 }'
