#!/usr/bin/env bash
# Plays a few games with real engines, which it installs on Debian if they are missing.
set -euo pipefail
plybench=$(realpath "$(command -v "${PLYBENCH:-plybench}")")
PATH=$PATH:/usr/games

missing=()
for program in stockfish gnugo pgn-extract; do
    command -v $program >/dev/null || missing+=("$program")
done
if ((${#missing[@]} > 0)); then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq "${missing[@]}" >/dev/null
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$1" >&2
    exit 1
}

echo "Stockfish over UCI"
"$plybench" check chess --stall 60s -- stockfish
cat >book.pgn <<'END'
1. e4 e5 2. Nf3 Nc6 3. Bb5 Nf6 4. O-O *
1. d4 d5 {declined} 2. c4 (2. Nf3) e6 *
END
cat >chess.toml <<'END'
player = [
    { name = "Stockfish", command = ["stockfish"], nodes = 5000 },
    { name = "Plain", depth = 2 },
]
tournament = { games = "chess", iterations = 2, openings = "book.pgn" }
END
"$plybench" run chess.toml --out chess --quiet
"$plybench" export chess --format pgn --out chess.pgn
# pgn-extract replays each game, and keeps only those that are legal and end in mate.
pgn-extract -s --checkmate --nobadresults chess.pgn >mates.pgn 2>errors.txt
[[ ! -s errors.txt ]] || fail "pgn-extract says: $(cat errors.txt)"
[[ $(grep -c '^\[Event ' mates.pgn) == 4 ]] || fail "not all four games end in mate"
grep -q '^chess,.*Stockfish,4,4,0,0,' chess/standings.csv || fail "Stockfish did not win them all"

echo "GNU Go over GTP"
cat >go.toml <<'END'
defaults = { command = "gnugo --mode gtp --level 1" }
player = [{ name = "Timed", clock = "300s" }, { name = "Untimed" }]
tournament = { iterations = 2, opening_turns = 2 }

[[game]]
name = "go7"
protocol = "gtp"
referee = ["gnugo", "--mode", "gtp"]
setup = ["boardsize 7", "komi 8.5"]
END
"$plybench" run go.toml --out go --quiet --require no-forfeits
"$plybench" export go --format sgf --out records
# GNU Go reads each record for itself, and must come to the score in it.
for record in records/game-00000{1..4}.sgf; do
    score=$(printf 'loadsgf %s\nfinal_score\n' "$record" | gnugo --mode gtp | sed -n '3s/= //p')
    grep -qF -e "RE[$score]" -e '+R]' "$record" || fail "GNU Go scores $record as $score"
done
grep -q 'RE\[.+[0-9]' records/*.sgf || fail "no game of Go was played out"
