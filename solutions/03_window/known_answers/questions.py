"""Each answer, found in another way than its key finds it."""

from itertools import count
from types import SimpleNamespace

from memorylab import WindowMemory, assistant, user

from ..questions import ADD


def q_window_length(max_turns, sizes):
    window = WindowMemory("Be brief.", max_turns)
    for size in sizes:
        window.add([user("Hi"), *[assistant("Hello")] * (size - 1)])
    return len(window.context("Thanks!"))


def q_window_forgets(turn, max_turns):
    window = WindowMemory("Be brief.", max_turns)
    for now in count(1):
        if now > turn and user("address") not in window.context("?"):
            return now - 1
        window.add([user("address" if now == turn else "other")])


def q_window_bug(added, limits):
    add = compile(ADD.strip("`").removeprefix("python"), "add", "exec")
    windows = [SimpleNamespace(turns=[], max_turns=limit) for limit in limits]
    for window in windows * added:
        exec(add, {"self": window, "turn": []})
    return [len(window.turns) for window in windows]
