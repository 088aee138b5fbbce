#!/usr/bin/env python3
"""Measures what plybench spends on an outside engine's turn, beyond the engine's own time.

Two engines that do not search play on one core, so the time that passes is either
theirs or plybench's. A short run is taken off, which leaves out the start and the charts.
What remains includes the pipes, the referee, writing the rows and reading them back.
It needs Linux and an idle machine.

    scripts/engine_cost.py [PLYBENCH]
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHORT_RUN = 20
LONG_RUNS = {"linja": 1000, "connect6": 250}


def measure(plybench: str, game: str, iterations: int) -> list[float]:
    """A run's turns, and its wall time, plybench's CPU time and the engines', in seconds."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "c.toml").write_text(
            f"defaults.command = ['{plybench}', 'engine', '{game}', '--player', 'random']\n"
            "player = [{ name = 'A' }, { name = 'B' }]\n"
            f"tournament = {{ games = '{game}', iterations = {iterations} }}\n"
        )
        start = time.monotonic()
        command = [plybench, "run", "c.toml", "--quiet"]
        run = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        # Until it is reaped, its own time can be told from its children's.
        os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT)
        wall = time.monotonic() - start
        fields = Path(f"/proc/{run.pid}/stat").read_text().rsplit(")", 1)[1].split()
        if run.wait() != 0:
            sys.exit("the run failed")
        times = [int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15]]
        with Path(folder, "results/c/games.csv").open() as games:
            turns = sum(int(row["turns"]) for row in csv.DictReader(games))
    return [turns, wall, sum(times[:2]), sum(times[2:])]


def main() -> None:
    plybench = shutil.which(sys.argv[1] if sys.argv[1:] else "plybench")
    if plybench is None:
        sys.exit("there is no such program; give plybench's path")
    plybench = os.path.abspath(plybench)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("µs a turn    turns  engine's CPU  plybench's CPU  wall beyond the engine")
    for game, iterations in LONG_RUNS.items():
        short = measure(plybench, game, SHORT_RUN)
        long = measure(plybench, game, SHORT_RUN + iterations)
        turns, *seconds = (more - less for more, less in zip(long, short))
        wall, own, engines = (1e6 * spent / turns for spent in seconds)
        print(f"{game:9}{turns:9.0f}{engines:14.1f}{own:16.1f}{wall - engines:24.1f}")


if __name__ == "__main__":
    main()
