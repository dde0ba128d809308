from autograder.known_answers import edit

BY_KEY = """
    def test_twenty_turns(make_memory):
        memory = make_memory("Hi", 4)
        for i, turn in enumerate(chat.turns):
            expected = [system("Hi"), *flatten(chat.turns[:i][-4:]), turn[0]]
            request = memory.context(turn[0]["content"])
            assert [m["{key}"] for m in request] == [m["{key}"] for m in expected]
            memory.add(turn)
"""

RIGHT = {
    "every size, turn by turn": """
        def test_twenty_turns(make_memory):
            for size in range(11):
                memory = make_memory("Hi", size)
                for i, turn in enumerate(chat.turns):
                    request = memory.context(turn[0]["content"])
                    assert request.pop(0) == system("Hi") and request.pop() == turn[0]
                    assert request == flatten(chat.turns[max(0, i - size) : i])
                    memory.add(turn)
    """,
    "against a deque, with pytest.fail": """
        import pytest

        def test_twenty_turns(make_memory):
            memory, recent = make_memory("Hi", 10), deque(maxlen=10)
            for turn in chat.turns:
                if memory.context(turn[0]["content"]) != [system("Hi"), *flatten(recent), turn[0]]:
                    pytest.fail("wrong request")
                memory.add(turn)
                recent.append(turn)
    """,
    "asks after each add, in three asserts": """
        def test_twenty_turns(make_memory):
            memory = make_memory(system_prompt="Hi", max_turns=2)
            for i, turn in enumerate(conversation(20).turns):
                memory.add(turn)
                first, *history, last = memory.context("Well?")
                assert first == system("Hi")
                assert last == user("Well?")
                assert history == flatten(chat.turns[: i + 1][-2:])
    """,
}
WRONG = {
    "asserts nothing": ("def test_twenty_turns(make_memory): pass", "passes a window that never"),
    "always fails": ("def test_twenty_turns(make_memory): assert False", "fails a right window"),
    "only the length": (
        edit('memory.context(turn[0]["content"]) == expected', 'len(memory.context("?")) <= 14'),
        "which turns are there",
    ),
    "only the last request": (
        edit("assert memory", "assert done < 19 or memory"),
        "inside the loop",
    ),
    "only fifteen turns": (edit("enumerate(chat.turns)", "enumerate(chat.turns[:15])"), "all 20"),
    "skips the first turns": (edit("assert memory", "assert done < 4 or memory"), "still filling"),
    "only the roles": (BY_KEY.format(key="role"), "not only its role"),
    "only the texts": (BY_KEY.format(key="content"), "not only their text"),
    "every turn but one": (edit("assert memory", "assert done == 6 or memory"), "at turn 7"),
    "in any order": (
        edit(
            'memory.context(turn[0]["content"]) == expected',
            'sorted(map(str, memory.context(turn[0]["content"]))) == sorted(map(str, expected))',
        ),
        "changes the order",
    ),
    "nothing that is not expected": (
        edit(
            'memory.context(turn[0]["content"]) == expected',
            'all(m in expected for m in memory.context(turn[0]["content"]))',
        ),
        "one turn too few",
    ),
    "not the first message": (
        edit('["content"]) == expected', '["content"])[1:] == expected[1:]'),
        "another system prompt",
    ),
    "not the last message": (
        edit('["content"]) == expected', '["content"])[:-1] == expected[:-1]'),
        "another question",
    ),
    "the prompt only when the window is full": (
        edit('["content"]) == expected', '["content"])[done < 4 :] == expected[done < 4 :]'),
        "first or last message",
    ),
    "leaves out the tool calls": (
        edit(
            "    memory =",
            "    turns = [[t[0], t[-1]] for t in chat.turns]\n    memory =",
            "enumerate(chat.turns)",
            "enumerate(turns)",
            "= chat.turns[max",
            "= turns[max",
        ),
        "Use turns with tool calls",
    ),
    "a window of twelve": (
        edit("prompt, 4)", "prompt, 12)", "done - 4", "done - 12"),
        "from 2 to 10",
    ),
    "skips the first request": (
        edit("assert memory", "assert not done or memory"),
        "all 20 requests",
    ),
    "ignores the first request, and makes one more at the end": (
        """
        def test_twenty_turns(make_memory):
            memory = make_memory("Hi", 3)
            for done in range(21):
                request = memory.context("Well?")
                if done:
                    assert request == [system("Hi"), *flatten(chat.turns[:done][-3:]), user("Well?")]
                if done < 20:
                    memory.add(chat.turns[done])
        """,
        "all 20 requests",
    ),
}
CLAUSES = {
    "from 2 to 10": ("catches too many turns", "a window of twelve"),
    "which include tool calls": ("catches broken turns", "leaves out the tool calls"),
    "which it must pass": ("passes a right window", "always fails"),
    "at any of the 20 turns": ("catches a single slip", "every turn but one"),
    "exactly the newest `max_turns` whole turns": (
        "catches the wrong turns",
        "nothing that is not expected",
    ),
    "the system message first": ("catches a wrong system prompt", "not the first message"),
    "the question last": ("catches a wrong question", "not the last message"),
}
