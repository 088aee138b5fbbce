"""Kalah as a UGI engine that can play and referee: a whole game for `[[game]]`, to copy and change.

plybench run configs/kalah.toml

Each side has six pits and a store. A move is a pit from 1 to 6, whose seeds are sown one by one
towards the mover's store. A move that ends in that store earns another. One that ends in an empty
pit of the mover's captures the seeds opposite, if there are any. The game ends when a side has no
seed left in its pits, and whoever has more seeds wins.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass

# Each side's six pits and its store, and then who is to move.
START = "4,4,4,4,4,4,0/4,4,4,4,4,4,0 1"
STORE = 6
# This search does not watch the time, so under any limit but `depth` it looks this far.
DEFAULT_DEPTH = 2


@dataclass(frozen=True)
class Position:
    """`seeds` has the mover's pits and store, and then the opponent's."""

    seeds: tuple[int, ...]
    is_p1_turn: bool

    @staticmethod
    def parse(fen: str) -> Position:
        board, side = fen.split()
        seeds = tuple(int(count) for count in board.replace("/", ",").split(","))
        position = Position(seeds, True)
        return position if side == "1" else position.passed()

    def passed(self) -> Position:
        return Position(self.seeds[7:] + self.seeds[:7], not self.is_p1_turn)

    def moves(self) -> list[str]:
        """The legal moves; none once the game is over."""
        if not any(self.seeds[7:13]):
            return []
        return [str(pit + 1) for pit in range(6) if self.seeds[pit]]

    def after(self, move: str) -> Position:
        seeds, pit = list(self.seeds), int(move) - 1
        in_hand, seeds[pit] = seeds[pit], 0
        for _ in range(in_hand):
            pit = (pit + 1) % 13  # The opponent's store is skipped.
            seeds[pit] += 1
        if pit < STORE and seeds[pit] == 1 and seeds[12 - pit]:
            seeds[STORE] += 1 + seeds[12 - pit]
            seeds[pit] = seeds[12 - pit] = 0
        position = Position(tuple(seeds), self.is_p1_turn)
        return position if pit == STORE else position.passed()

    def lead(self) -> int:
        """The mover's lead in the stores, or in all seeds once the game is over."""
        if self.moves():
            return self.seeds[STORE] - self.seeds[13]
        return sum(self.seeds[:7]) - sum(self.seeds[7:])

    def board(self) -> list[str]:
        """Three lines: the second player's pits, the two stores, and the first player's pits."""
        seeds = self.seeds if self.is_p1_turn else self.passed().seeds
        top = "".join(f"{count:3}" for count in reversed(seeds[7:13]))
        bottom = "".join(f"{count:3}" for count in seeds[:6])
        return [f"p2 {top}", f"{seeds[13]:3}{seeds[STORE]:21}", f"   {bottom}  p1"]

    def result(self) -> str:
        if self.moves():
            return "none"
        if self.lead() == 0:
            return "draw"
        return "p1win" if (self.lead() > 0) == self.is_p1_turn else "p2win"


def search(position: Position, depth: int) -> tuple[int, str, int]:
    """Minimax: the value for the mover, the best move, and the nodes visited."""
    moves = position.moves() if depth else []
    values, nodes = {}, 1
    for move in moves:
        child = position.after(move)
        value, _, count = search(child, depth - 1)
        values[move] = value if child.is_p1_turn == position.is_p1_turn else -value
        nodes += count
    best = max(values, key=values.__getitem__, default="none")
    return values.get(best, position.lead()), best, nodes


def set_up(words: list[str]) -> Position:
    """The position after `position startpos|fen FEN [moves ...]`."""
    end = words.index("moves") if "moves" in words else len(words)
    position = Position.parse(" ".join(words[1:end]) if words[0] == "fen" else START)
    for move in words[end + 1 :]:
        position = position.after(move)
    return position


def main() -> None:
    position = Position.parse(START)
    for line in sys.stdin:
        command, *words = line.split() or [""]
        if command == "ugi":
            print("id name Kalah\nid author you\nugiok")
        elif command == "isready":
            print("readyok")
        elif command == "position":
            position = set_up(words)
        elif command == "query" and words == ["board"]:
            for row in position.board():
                print("response", row)
        elif command == "query":
            answers = {
                "p1turn": str(position.is_p1_turn).lower(),
                "gameover": str(not position.moves()).lower(),
                "result": position.result(),
                "moves": " ".join(position.moves()),
            }
            print("response", answers[words[0]])
        elif command == "go":
            limits = dict(zip(words[::2], words[1::2]))
            depth = int(limits.get("depth", DEFAULT_DEPTH))
            value, move, nodes = search(position, depth)
            print(f"info depth {depth} score cp {100 * value} nodes {nodes}")
            print("bestmove", move)
        elif command == "quit":
            break
        # Without this, an answer would wait in Python's buffer.
        sys.stdout.flush()


if __name__ == "__main__":
    main()
