"""Each answer, found in another way than its key finds it."""

from itertools import count

from memorylab import user
from memorylab.worked.compaction import split_for_summary


def _turn(number, size):
    return [user(str(number) + " a" * (size - 5))]


def q_trigger_calls(size, high, low, added):
    turns, calls = [], 0
    for number in range(added):
        old, turns = split_for_summary([*turns, _turn(number, size)], high, low)
        calls += bool(old)
    return calls


def q_trigger_retry(size, high, low):
    turns, failed = [], False
    for number in count(1):
        turns.append(_turn(number, size))
        old, _ = split_for_summary(turns, high, low)
        if old and failed:
            return [int(turn[0]["content"].split()[0]) for turn in old]
        failed = bool(old)


def q_summary_uncounted(limit, size, prompt, summary, question):
    messages = [size] * 24
    while sum(messages) > limit:
        messages.pop(0)
    return sum([prompt, summary, *messages, question])
