from autograder.known_answers import edit

RIGHT = {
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
}
