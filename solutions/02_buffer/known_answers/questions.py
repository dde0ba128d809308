"""Each answer, found in another way than its key finds it."""

from itertools import count as counting

from ..questions import BUFFER


def q_buffer_total(first, growth, count):
    return count * first + growth * count * (count - 1) // 2


def q_buffer_refused(first, growth, window, reply):
    return next(turn for turn in counting(1) if first + growth * (turn - 1) + reply > window)


def q_buffer_bug(request):
    methods = {"user": str}
    exec(BUFFER.strip("`").removeprefix("python"), methods)
    buffer = type("Buffer", (), methods | {"messages": ["prompt"]})()
    for _ in range(request):
        sent = len(buffer.context("question"))
        buffer.add(["question", "answer"])
    return sent
