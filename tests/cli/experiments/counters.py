"""A UGI engine and referee for a game of taking one to three counters. The last one wins.

Usage: counters.py NAME SKILL FAULT. A turn follows from the name, the position and the option
`Skill`, so games repeat exactly. FAULT is `none`, `crash` (in some positions) or `blind` (in some
games it does not see that it has lost).
"""

import sys
import zlib

name, skill, fault = sys.argv[1], int(sys.argv[2]), sys.argv[3]
start, moves, own_side = 20, [], None


def dice(sides):
    return zlib.crc32(f"{name} {start} {moves} {sides}".encode()) % sides


def result(left):
    winner = (len(moves) + 1) % 2
    is_blind = fault == "blind" and own_side not in (None, winner) and dice(3) == 0
    return "none" if left > 0 or is_blind else ["p1win", "p2win"][winner]


for line in sys.stdin:
    command, *words = line.split() or [""]
    if command == "position":
        start = int(words[1]) if words[0] == "fen" else 20
        moves = words[words.index("moves") + 1 :] if "moves" in words else []
    left = start - sum(map(int, moves))
    if command == "ugi":
        print(f"option name Skill type spin default {skill} min 0 max 100\nugiok")
    elif command == "isready":
        print("readyok")
    elif command == "setoption":
        skill = int(words[-1])
    elif command == "uginewgame":
        own_side = None
    elif words == ["p1turn"]:
        print("response", str(len(moves) % 2 == 0).lower())
    elif words == ["gameover"]:
        print("response", str(result(left) != "none").lower())
    elif words == ["result"]:
        print("response", result(left))
    elif command == "go":
        if fault == "crash" and dice(40) == 0:
            sys.exit(1)
        own_side = len(moves) % 2
        print(
            "bestmove",
            left % 4 if left % 4 and dice(100) < skill else 1 + dice(min(left, 3)),
        )
    elif command == "quit":
        break
    sys.stdout.flush()
