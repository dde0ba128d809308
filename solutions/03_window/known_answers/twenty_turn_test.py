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
}
