"""A small UGI engine for Connect6 and Linja, to copy and improve: start with `choose`.

plybench check connect6 -- python3 examples/ugi_engine.py connect6
plybench check linja -- python3 examples/ugi_engine.py linja
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator

LETTERS = "ABCDEFGHIJKLMNOPQRS"
# Every six points in a line. A point is its column's letter, then its row's.
WINDOWS = [
    [LETTERS[x + i * dx] + LETTERS[y + i * dy] for i in range(6)]
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
    for x in range(19)
    for y in range(19)
    if x + 5 * dx < 19 and 0 <= y + 5 * dy < 19
]


class Connect6:
    def __init__(self, _fen: str | None = None) -> None:
        self.stones: dict[str, int] = {}
        self.side = 0

    def play(self, turn: str) -> None:
        for at in range(0, len(turn), 2):
            self.stones[turn[at : at + 2].upper()] = self.side
        self.side = 1 - self.side

    def choose(self) -> tuple[str, int]:
        """A turn and the nodes it took: each stone goes where lines are fullest."""
        if not self.stones:
            return "JJ", 1
        stones, turn, nodes = dict(self.stones), "", 0
        for _ in range(2):
            worth = Counter({p: 0 for line in WINDOWS for p in line if p not in stones})
            for window in WINDOWS:
                owners = [stones[point] for point in window if point in stones]
                if len(set(owners)) == 1:
                    weight = (9 if owners[0] == self.side else 7) ** len(owners)
                    worth.update({p: weight for p in window if p not in stones})
            point = worth.most_common(1)[0][0]
            stones[point], turn, nodes = self.side, turn + point, nodes + len(worth)
        return turn, nodes


class Linja:
    """Each side's pieces on rows 0 to 7, which the side to move goes up."""

    def __init__(self, fen: str | None = None) -> None:
        red, blue, side = (fen or "61111110/01111116/r").split("/")
        self.own, self.other = [int(n, 13) for n in red], [int(n, 13) for n in blue]
        self.names = "abcdefgh"
        if side == "b":
            self.play("pass")

    def play(self, turn: str) -> None:
        for step in turn.lower().split("-") if turn.lower() != "pass" else []:
            self.own[self.names.index(step[0])] -= 1
            self.own[self.names.index(step[1])] += 1
        self.own, self.other = self.other[::-1], self.own[::-1]
        self.names = self.names[::-1]

    def steps(self, own: list[int], length: int) -> list[tuple[str, list[int], int]]:
        """Each step of a length: its text, the pieces after it, and its landing row."""
        front = max(row for row in range(8) if self.other[row])
        found = []
        for row in range(7) if length and any(own[: front + 1]) else []:
            to = min(row + length, 7)
            if own[row] and (to == 7 or own[to] + self.other[to] < 6):
                after = [n - (at == row) + (at == to) for at, n in enumerate(own)]
                found.append((self.names[row] + self.names[to], after, to))
        return found

    def turns(self, own: list[int], may_earn: bool) -> Iterator[tuple[str, list[int]]]:
        """Each legal turn, and the pieces after it."""
        for first, middle, row in self.steps(own, 1):
            seconds = self.steps(middle, 1 if row == 7 else own[row] + self.other[row])
            if not seconds:
                yield first, middle
            for second, end, to in seconds:
                earns = may_earn and to < 7 and middle[to] + self.other[to] == 0
                extras = list(self.turns(end, False)) if earns else []
                if not extras:
                    yield f"{first}-{second}", end
                for extra, after in extras:
                    yield f"{first}-{second}-{extra}", after

    def choose(self) -> tuple[str, int]:
        """A turn and the nodes it took: the one that scores most at once."""
        scores = {
            turn: own[4] + 2 * own[5] + 3 * own[6] + 5 * own[7]
            for turn, own in self.turns(self.own, True)
        }
        return max(scores, key=scores.__getitem__, default="pass"), len(scores)


def main() -> None:
    new_game = Linja if sys.argv[1:] == ["linja"] else Connect6
    game: Connect6 | Linja = new_game()
    for line in sys.stdin:
        command, *words = line.split() or [""]
        # Without `flush`, an answer would wait in Python's buffer.
        if command == "ugi":
            print("id name Greedy\nid author you\nugiok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            game = new_game(words[1] if words[0] == "fen" else None)
            for turn in words[words.index("moves") + 1 :] if "moves" in words else []:
                game.play(turn)
        elif command == "go":
            # A real search takes its limits from `words`: ["movetime", "250"].
            turn, nodes = game.choose()
            print(f"info depth 1 nodes {nodes}\nbestmove {turn}", flush=True)
        elif command == "quit":
            break


if __name__ == "__main__":
    main()
