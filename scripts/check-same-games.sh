#!/usr/bin/env bash
# Checks that two builds have one signature and play the same games, that each resumes, merges and
# reports the other's folders, and that each can host a network game for the other.
#   scripts/check-same-games.sh NATIVE [EMULATOR] OTHER
set -euo pipefail
native=$(realpath "$1")
other=("${@:2:$#-2}" "$(realpath "${!#}")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir books
printf 'plybench book format 1\nstart: JJ\n' >books/own.book
cat >games.toml <<'TOML'
player = [
    { name = "Kira", style = "kira", depth = 3, threads = 2 },
    { name = "Selective", nodes = 5000, connect6 = { book = "books/own.book" } },
    { name = "Uct", search = "uct", nodes = 2000 },
    { name = "Simulated", nodes = 2000, threads = 4, simulate = true },
    { name = "Learned", nodes = 2000, connect6 = { style = "expert" } },
    { name = "Random", style = "random" },
]
tournament = { games = ["linja", "connect6"], iterations = 2 }
TOML

# turns FOLDER: every turn with its value and nodes. On real threads, as Kira is, the nodes vary.
turns() {
    awk -F, '{ print $1, $2, $3, $4, $5, $6, $3 == "Kira" ? "" : $7 }' "$1/turns.csv"
}

diff <("$native" bench | grep Signature) <("${other[@]}" bench | grep Signature)
"$native" run games.toml --out native --quiet >/dev/null
"${other[@]}" run games.toml --out other --quiet >/dev/null
diff <(turns native) <(turns other)

"$native" run games.toml --out shard-1 --shard 1/2 --quiet >/dev/null
"${other[@]}" run games.toml --out shard-2 --shard 2/2 --quiet >/dev/null
"$native" merge shard-1 shard-2 --out merged-natively >/dev/null
"${other[@]}" merge shard-1 shard-2 --out merged >/dev/null
diff <(turns native) <(turns merged-natively)
diff <(turns native) <(turns merged)

sed -i 's/iterations = 2/iterations = 3/' games.toml
"$native" run games.toml --out other --quiet >/dev/null
"${other[@]}" run games.toml --out native --quiet >/dev/null
diff <(turns native) <(turns other)

# network_game NAME HOST GUEST: HOST and GUEST are the names of arrays that hold commands. The players
# think for a while, so that the other end's reads time out.
network_game() {
    local -n host=$2 guest=$3
    local limit=movetime=300ms,time_margin=10s invitation
    : >"$1.txt"
    "${host[@]}" play linja --host 0 --first drake,$limit --out "$1-host" >"$1.txt" 2>&1 &
    for _ in {1..600}; do
        ! invitation=$(grep -o -- '--join [0-9.:]* --code [0-9a-z]*' "$1.txt") || break
        sleep 0.1
    done
    read -ra invitation <<<"$invitation"
    "${guest[@]}" play "${invitation[@]}" --player kira,$limit --out "$1-guest" >/dev/null
    wait $!
    grep -q ',normal,' "$1-host/games.csv"
    diff <(cut -d, -f1-4 "$1-host/turns.csv") <(cut -d, -f1-4 "$1-guest/turns.csv")
}

network_game native-hosts native other
network_game other-hosts other native
echo "The same signature, the same $(($(wc -l <native/turns.csv) - 1)) turns, and two network games."
