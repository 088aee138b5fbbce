#!/usr/bin/env python3
"""Runs plybench beside fastchess: the same games and figures, and then what each costs.

    scripts/beside_fastchess.py FASTCHESS [--plybench PATH] [--engine PATH] [--only PART]

`games` plays one match of a real engine against itself at two node limits under both
runners, from an EPD book and from a PGN book. It compares every move with its value and
depth, the results, and the statistics that the two print.

`cost` has two instant engines recite one game over and over. A short run is taken off
each long one, which leaves out the start and the charts. Both runners write PGN or CSV
with every move's figures. It needs Linux, rustc and an idle machine.
"""

import argparse
import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

NODES = {"More": 600, "Fewer": 500}
# With such small error rates, neither runner stops early.
SPRT = {"elo0": "0", "elo1": "20", "alpha": "0.000001", "beta": "0.000001"}
# With fewer pairs plybench widens its intervals on purpose.
# See docs/reference/statistics.md.
PAIRS_FOR_ERRORS = 250
REPEATS = 3
SHORT_RUN = 20
TARGET = 0.7


@dataclass
class Game:
    """What both runners' PGN must agree on."""

    players: tuple[str, str]
    result: str
    moves: list[tuple[str, str]]
    """Each move in SAN, with `book` or its value and depth."""


@dataclass
class Usage:
    wall: float
    own_cpu: float


def output(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def rows(path: str) -> list[dict[str, str]]:
    with Path(path).open() as file:
        return list(csv.DictReader(file))


def read_pgn(path: str) -> list[Game]:
    games = []
    for text in Path(path).read_text().split("[Event ")[1:]:
        tags = dict(re.findall(r'\[(\w+) "(.*)"\]', text))
        moves = re.findall(r"([^\s{}]+)\s+\{(book|[+-]?M?[\d.]+/\d+)", text)
        moves = [(move, re.sub(r"^[+-]?0\.00", "0.00", note)) for move, note in moves]
        games.append(Game((tags["White"], tags["Black"]), tags["Result"], moves))
    return games


def write_books(plybench: str, pairs: int) -> None:
    """Seeded openings as EPD, and short games from them as PGN."""
    Path("seed.toml").write_text(
        "defaults = { depth = 2 }\nplayer = [{ name = 'A' }, { name = 'B' }]\n"
        f"[tournament]\ngames = 'chess'\niterations = {pairs}\n"
        "opening_turns = 4\nmax_turns = 6"
    )
    output(plybench, "run", "seed.toml", "--out", "seed", "--quiet")
    openings = [row["opening"] for row in rows("seed/games.csv")[::2]]
    Path("book.epd").write_text("".join(f"{fen}\n" for fen in openings))
    output(plybench, "export", "seed", "--format", "pgn", "--out", "seed.pgn")
    games = Path("seed.pgn").read_text().split("[Event ")[1::2]
    Path("book.pgn").write_text("".join(f"[Event {game}" for game in games))


def fastchess_figures(text: str) -> dict[str, float]:
    """The figures of the last table that fastchess has printed."""
    number = r"(-?[\d.]+)"
    patterns = {
        ("elo", "elo_error"): rf"\bElo: {number} \+/- {number}",
        ("nelo", "nelo_error"): rf"nElo: {number} \+/- {number}",
        ("wins", "losses", "draws"): r"Wins: (\d+), Losses: (\d+), Draws: (\d+)",
        ("llr",): rf"LLR: {number}",
    }
    figures: dict[str, float] = {}
    for names, pattern in patterns.items():
        found = list(re.finditer(pattern, text))[-1]
        figures.update(zip(names, map(float, found.groups()), strict=True))
    return figures


def compare_games(args: argparse.Namespace, book: str) -> bool:
    form = Path(book).suffix[1:]
    players = "".join(
        f"[[player]]\nname = '{name}'\ncommand = ['{args.engine}']\nnodes = {nodes}\n"
        for name, nodes in NODES.items()
    )
    sprt = [f"{key}={value}" for key, value in SPRT.items()]
    Path("match.toml").write_text(
        f"{players}[tournament]\ngames = 'chess'\niterations = {args.pairs}\n"
        f"openings = '{book}'\n[tournament.sprt]\n" + "\n".join(sprt)
    )
    output(args.plybench, "run", "match.toml", "--out", form, "--quiet")
    output(
        args.plybench, "export", form, "--format", "pgn", "--out", f"{form}-ours.pgn"
    )

    command = [args.fastchess]
    for name, nodes in NODES.items():
        command += ["-engine", f"cmd={args.engine}", f"name={name}", f"nodes={nodes}"]
    command += (
        f"-openings file={book} format={form} -rounds {args.pairs} -repeat".split()
    )
    command += ["-sprt", *sprt]
    command += f"-pgnout file={form}-theirs.pgn -concurrency 1".split()
    theirs = fastchess_figures(output(*command))

    games = read_pgn(f"{form}-ours.pgn")
    pairs = zip(games, read_pgn(f"{form}-theirs.pgn"), strict=True)
    differing = [number for number, (one, other) in enumerate(pairs, 1) if one != other]
    moves = sum(len(game.moves) for game in games)
    print(f"{book}: {len(games)} games, {moves} moves; differing games: {differing}")
    ours = rows(f"{form}/pairings.csv")[0]
    figures_agree = True
    for name, figure in theirs.items():
        if name.endswith("_error") and args.pairs < PAIRS_FOR_ERRORS:
            continue
        print(
            f"  {name:11} plybench {float(ours[name]):8.2f}   fastchess {figure:8.2f}"
        )
        figures_agree &= abs(float(ours[name]) - figure) <= 0.011
    return figures_agree and not differing


def usage_of(command: list[str]) -> Usage:
    start = time.monotonic()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
    # Until it is reaped, its own time can be told from its children's.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    wall = time.monotonic() - start
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    if process.wait() != 0:
        sys.exit(f"{command[0]} failed")
    return Usage(wall, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"))


def recite_in_plybench(program: str, record: list[str], pairs: int) -> Usage:
    Path("cost.toml").write_text(
        f"defaults = {{ command = {json.dumps(['./instant_engine', *record])}, nodes = 1 }}\n"
        "player = [{ name = 'A' }, { name = 'B' }]\n"
        f"[tournament]\ngames = 'chess'\niterations = {pairs}\nopening_turns = 0\njobs = 1"
    )
    usage = usage_of(
        [program, "run", "cost.toml", "--out", "cost", "--fresh", "--quiet"]
    )
    played = [row["record"].split() for row in rows("cost/games.csv")]
    if played != [record] * 2 * pairs:
        sys.exit("plybench played other games")
    return usage


def recite_in_fastchess(program: str, record: list[str], pairs: int) -> Usage:
    Path("cost.pgn").unlink(missing_ok=True)
    command = [program, "-engine", "name=A", "-engine", "name=B", "-each", "nodes=1"]
    command += ["cmd=./instant_engine", f"args={' '.join(record)}"]
    command += f"-rounds {pairs} -repeat -concurrency 1 -pgnout file=cost.pgn".split()
    usage = usage_of(command)
    if [len(game.moves) for game in read_pgn("cost.pgn")] != [len(record)] * 2 * pairs:
        sys.exit("fastchess played other games")
    return usage


def compare_costs(args: argparse.Namespace) -> bool:
    source = Path(__file__).resolve().with_name("instant_engine.rs")
    output("rustc", "-O", "--edition=2024", str(source))
    Path("one.toml").write_text(
        f"defaults = {{ command = ['{args.engine}'], nodes = 5000 }}\n"
        "player = [{ name = 'A' }, { name = 'B' }]\n"
        "[tournament]\ngames = 'chess'\niterations = 1\nopening_turns = 0"
    )
    output(args.plybench, "run", "one.toml", "--out", "one", "--quiet")
    record = rows("one/games.csv")[0]["record"].split()
    # On one core the time that passes is the runner's or the engines', and never idle.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    runners = {
        "plybench": (recite_in_plybench, args.plybench),
        "fastchess": (recite_in_fastchess, args.fastchess),
    }
    games = 2 * args.cost_pairs
    costs: dict[str, list[float]] = {name: [] for name in runners}
    rates: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(REPEATS):
        for name, (recite, program) in runners.items():
            short = recite(program, record, SHORT_RUN)
            long = recite(program, record, SHORT_RUN + args.cost_pairs)
            costs[name].append(
                1e6 * (long.own_cpu - short.own_cpu) / games / len(record)
            )
            rates[name].append(games / (long.wall - short.wall))

    print(
        f"{games} games of {len(record)} moves; the median and range of {REPEATS} runs"
    )
    for name in runners:
        cost, rate = summary(costs[name]), summary(rates[name])
        print(f"  {name:10} own CPU a move: {cost} µs   games a second: {rate}")
    ratio = statistics.median(costs["plybench"]) / statistics.median(costs["fastchess"])
    print(f"  plybench costs {ratio:.2f} of fastchess; the target is at most {TARGET}")
    return ratio <= TARGET


def summary(values: list[float]) -> str:
    return f"{statistics.median(values):.1f} ({min(values):.1f} to {max(values):.1f})"


def program(name: str) -> str:
    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    if found is None:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return os.path.abspath(found)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fastchess", type=program)
    parser.add_argument("--plybench", type=program, default="plybench")
    parser.add_argument("--engine", type=program, default="stockfish")
    parser.add_argument("--only", choices=["games", "cost"])
    parser.add_argument("--pairs", type=int, default=15, help="from each book")
    parser.add_argument("--cost-pairs", type=int, default=300, help="in a long run")
    args = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if args.only != "cost":
            write_books(args.plybench, args.pairs)
            passed &= compare_games(args, "book.epd")
            passed &= compare_games(args, "book.pgn")
        if args.only != "games":
            passed &= compare_costs(args)
    sys.exit(None if passed else "the comparison failed")


if __name__ == "__main__":
    main()
