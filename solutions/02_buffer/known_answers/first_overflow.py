from autograder.known_answers import edit

RIGHT = {
    "a search in NumPy": """
        import numpy as np

        def first_overflow(system_prompt, turns, window, reply_room):
            before = np.cumsum([count_tokens([system(system_prompt)]), *(count_tokens(t) - 3 for t in turns)])
            sizes = [before[i] + count_tokens(t[:1]) - 3 for i, t in enumerate(turns)]
            found = np.searchsorted(sizes, window - reply_room, side="right")
            return found + 1 if found < len(turns) else None
    """,
    "plays a buffer": """
        import memorylab

        def first_overflow(system_prompt, turns, window, reply_room):
            memory = memorylab.BufferMemory(system_prompt)
            for i, turn in enumerate(turns):
                if count_tokens(memory.context(turn[0]["content"])) > window - reply_room:
                    return i + 1
                memory.add(turn)
    """,
    "a running total": """
        def first_overflow(system_prompt, turns, window, reply_room):
            used = count_tokens([system(system_prompt)]) + reply_room
            for i in range(len(turns)):
                if used + count_tokens(turns[i][:1]) - 3 > window:
                    return i + 1
                used += count_tokens(turns[i]) - 3
            return None
    """,
}
WRONG = {
    "no room for the reply": (edit(" + reply_room >", " >"), "room kept for the reply"),
    "an exact fit overflows": (edit("> window", ">= window"), "exactly still fits"),
    "counts from zero": (edit("start=1", "start=0"), "Turns count from 1"),
    "counts the answer too": (edit("turn[0]]", "*turn]"), "not yet its answer"),
    "forgets the prompt": (edit("[system(system_prompt)]", "[]"), "Count the system prompt"),
    "forgets tool calls": (edit("+= turn", "+= [turn[0], turn[-1]]"), "every message"),
    "minus one when all fits": (edit("return None", "return -1"), "Return None"),
    "counts the turn's tool calls": (edit("turn[0]]", "*turn[:-1]]"), "own tool calls come later"),
    "finds the turn by value": (
        edit("return number", "return turns.index(turn) + 1"),
        "the answer is 4",
    ),
    "skips the last turn": (edit("(turns,", "(turns[:-1],"), "last turn measured"),
    "only 200 turns": (edit("(turns,", "(turns[:200],"), "very long"),
    "only the newest 1,000 messages": (
        edit("*history,", "history[0], *history[1:][-1000:],"),
        "very long",
    ),
    "forgets names": (
        edit("+= turn", "+= [{k: m[k] for k in m if k != 'name'} for m in turn]"),
        "every earlier message as it is",
    ),
    "skips an empty reply": (
        edit("+= turn", "+= [m for m in turn if m['content'] != '']"),
        "empty or unusual",
    ),
    "skips an empty prompt": (
        edit("[system(system_prompt)]", "[system(system_prompt)] if system_prompt else []"),
        "are empty texts",
    ),
    "no window means no limit": (edit("> window", "> (window or 10**9)"), "window=0"),
    "limits the room": (edit("+ reply_room", "+ min(reply_room, 4096)"), "reply_room=200000"),
    "appends the turn": (edit("history += turn", "history.append(turn)"), "`extend`, not `append`"),
}
CLAUSES = {
    "counting from 1": ("finds the turn", "counts from zero"),
    "`None` if it could send them all": ("None when all fits", "minus one when all fits"),
    "the system message, all the earlier turns": ("to the token", "forgets tool calls"),
    "this turn's question": ("to the token", "counts the answer too"),
    "plus `reply_room`": ("room for the reply", "no room for the reply"),
    "**more than**": ("to the token", "an exact fit overflows"),
}
