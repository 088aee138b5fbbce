#!/usr/bin/env python3
"""Measures what plybench spends on an engine's turn, beyond the engine's own time.

Two instant engines recite one game over and over on one core, so the time that passes
is either theirs or plybench's. A short run is taken off, which leaves out the start and
the charts. What remains includes the pipes, the referee, writing the rows and reading
them back for the report. It needs Linux, rustc and an idle machine.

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

SHORT_RUN = 100
LONG_RUN = 2600


def run(plybench: str, game: str, keys: str, iterations: int) -> list[float]:
    """A run's turns, and its wall time, plybench's CPU time and the engines'."""
    Path("c.toml").write_text(
        f"defaults = {{ {keys} }}\nplayer = [{{ name = 'A' }}, {{ name = 'B' }}]\n"
        f"[tournament]\ngames = '{game}'\niterations = {iterations}\nopening_turns = 0"
    )
    start = time.monotonic()
    command = [plybench, "run", "c.toml", "--fresh", "--quiet"]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
    # Until it is reaped, its own time can be told from its children's.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    wall = time.monotonic() - start
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    if process.wait() != 0 or set(column("termination")) != {"normal"}:
        sys.exit("the run failed")
    times = [int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15]]
    return [sum(map(int, column("turns"))), wall, sum(times[:2]), sum(times[2:])]


def column(name: str) -> list[str]:
    with Path("results/c/games.csv").open() as games:
        return [row[name] for row in csv.DictReader(games)]


def measure(plybench: str, game: str) -> None:
    run(plybench, game, "depth = 2", 1)
    keys = f"command = {['./instant_engine', *column('record')[0].split()]}"
    short, long = (run(plybench, game, keys, count) for count in (SHORT_RUN, LONG_RUN))
    turns, *seconds = (more - less for more, less in zip(long, short))
    wall, own, engines = (1e6 * spent / turns for spent in seconds)
    print(f"{game:9}{turns:9.0f}{engines:14.1f}{own:16.1f}{wall - engines:18.1f}")


def main() -> None:
    plybench = shutil.which(sys.argv[1] if sys.argv[1:] else "plybench")
    if plybench is None:
        sys.exit("there is no such program; give plybench's path")
    plybench = os.path.abspath(plybench)
    source = Path(__file__).resolve().with_name("instant_engine.rs")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run(["rustc", "-O", "--edition=2024", source], check=True)
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        print("µs a turn    turns  engine's CPU  plybench's CPU  wall less engine")
        for game in ("linja", "connect6"):
            measure(plybench, game)


if __name__ == "__main__":
    main()
