"""Plays and referees an OpenSpiel game as a UGI engine. For your own agent, add it to `AGENTS`.

pip install open_spiel
python3 openspiel.py "breakthrough(rows=6,columns=6)" mcts

The game has two players who take turns with perfect information, and may have chance.
docs/guides/game.md has a config.
"""

from __future__ import annotations

import importlib
import random
import sys
from collections.abc import Callable
from typing import Any

# OpenSpiel has no type stubs.
pyspiel: Any = importlib.import_module("pyspiel")
State = Any
# The words after `go`, such as {"nodes": 1000}. Times are in milliseconds.
Limits = dict[str, int]
Agent = Callable[[State, Limits], int]

DEFAULT_SIMULATIONS = 1000


def random_agent(state: State, _limits: Limits) -> int:
    return int(random.choice(state.legal_actions()))


def mcts_agent(state: State, limits: Limits) -> int:
    """OpenSpiel's MCTS with random rollouts. A node is a simulation, and `depth` is ignored."""
    # The bot takes one limit: a time, if it is given one, replaces the simulations.
    seconds = None if "nodes" in limits else seconds_to_use(state, limits)
    game = state.get_game()
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=random.getrandbits(31)),
        uct_c=2 * game.max_utility(),
        # The first simulation only visits the root.
        max_simulations=max(2, limits.get("nodes", DEFAULT_SIMULATIONS)),
        max_memory_mb=1000,
        solve=True,
        seed=random.getrandbits(31),
        verbose=False,
        max_wall_clock_time=seconds or -1,
    )
    root = bot.mcts_search(state)
    print("info nodes", root.explore_count)
    if not root.children:
        return random_agent(state, limits)
    return int(root.best_child().action)


AGENTS: dict[str, Agent] = {"random": random_agent, "mcts": mcts_agent}


def seconds_to_use(state: State, limits: Limits) -> float | None:
    """How long to think, if there is a time limit."""
    shares = {"movetime": 0.9, f"p{state.current_player() + 1}time": 0.05}
    times = [limits[word] * share for word, share in shares.items() if word in limits]
    return min(times) / 1000 if times else None


def actions_by_word(state: State) -> dict[str, int]:
    """The legal actions by their names, or by their numbers if two have the same name."""
    actions = state.legal_actions()
    words = ["_".join(state.action_to_string(action).split()) for action in actions]
    if len(set(words) - {""}) < len(actions):
        words = [str(action) for action in actions]
    return dict(zip(words, actions))


def answer(state: State, query: str) -> str:
    if query == "p1turn":
        return str(state.current_player() != 1).lower()
    if query == "gameover":
        return str(state.is_terminal()).lower()
    if query == "result" and state.is_terminal():
        first, second = state.returns()
        return "draw" if first == second else "p1win" if first > second else "p2win"
    if query == "moves":
        return " ".join(actions_by_word(state))
    if query == "rolls" and state.is_chance_node():
        odds = dict(state.chance_outcomes())
        actions = actions_by_word(state).items()
        return " ".join(f"{word} {odds[roll]}" for word, roll in actions if odds[roll])
    if query == "board":
        return "\nresponse ".join(str(state).splitlines())
    return "none"


def load_game(name: str) -> Any:
    game = pyspiel.load_game(name)
    kind = game.get_type()
    if (
        game.num_players() != 2
        or kind.dynamics != pyspiel.GameType.Dynamics.SEQUENTIAL
        or kind.information != pyspiel.GameType.Information.PERFECT_INFORMATION
        or kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC
    ):
        sys.exit(f"{name} needs two players, turns, perfect information and known odds")
    return game


def serve(game: Any, agent: Agent) -> None:
    state = game.new_initial_state()
    played: list[str] = []
    for line in sys.stdin:
        command, *words = line.split() or [""]
        if command == "ugi":
            print("id name OpenSpiel\noption name Seed type spin default 0\nugiok")
        elif command == "isready":
            print("readyok")
        elif command == "setoption" and words[:2] == ["name", "Seed"]:
            random.seed(int(words[-1]))
        elif command == "position":
            if words[0] != "startpos":
                sys.exit("a position must be moves from the start, and not a FEN")
            moves = words[2:]
            if moves[: len(played)] != played:
                state = game.new_initial_state()
                played = []
            for move in moves[len(played) :]:
                state.apply_action(actions_by_word(state)[move])
            played = moves
        elif command == "query":
            print("response", answer(state, words[0]))
        elif command == "go":
            limits = {word: int(value) for word, value in zip(words[::2], words[1::2])}
            names = {action: word for word, action in actions_by_word(state).items()}
            print("bestmove", names[agent(state.clone(), limits)])
        elif command == "quit":
            break
        # Without this, an answer would wait in Python's buffer.
        sys.stdout.flush()


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[2] not in AGENTS:
        sys.exit(f"usage: {sys.argv[0]} GAME {'|'.join(AGENTS)}")
    serve(load_game(sys.argv[1]), AGENTS[sys.argv[2]])
