"""Each answer, found in another way than its key finds it."""

from itertools import count

from memorylab import system, truncate_to_budget, user


def _chat(instructions, sizes):
    """Each turn is one message, which starts with its number."""
    turns = [user(str(number) + " a" * (size - 5)) for number, size in enumerate(sizes, 1)]
    return [system(" a" * (instructions - 7)), *turns]


def q_no_gap(instructions, sizes, budget):
    return [
        int(m["content"][0]) for m in truncate_to_budget(_chat(instructions, sizes), budget)[1:]
    ]


def q_smallest_budget(instructions, sizes):
    chat = _chat(instructions, sizes)
    for budget in count(instructions):
        try:
            truncate_to_budget(chat, budget)
        except ValueError:
            continue
        return budget


def q_next_trim(max_tokens, trim_to, request, growth):
    return next(n for n in count(request) if trim_to + growth * (n - request) > max_tokens)
