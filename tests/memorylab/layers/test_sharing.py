"""Threads, processes, kills, erasure and async summarisers."""

import asyncio
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memorylab import text_of
from memorylab.errors import BadInput
from memorylab.layers.journal import Journal
from memorylab.layers.steps import user_file
from support.memories import chat, on_disk, opened, say, sent

pytestmark = pytest.mark.usefixtures("practice")

SECRET, QUESTION = "My gate code is G4471.", "What is my gate code?"
WRITER = """
import itertools, sys
from memorylab import ThreeLayerMemory, assistant, user
from memorylab.embeddings import practice_vectors

with practice_vectors():
    memory = ThreeLayerMemory("", lambda *_: "They counted.", 300, "maya", sys.argv[1])
    for number in itertools.count():
        memory.add([user(f"{sys.argv[2]} {number}"), assistant("Noted.")])
        print(number, flush=True)
        if number % 3 == 0:
            memory.end_session()
"""


def stored(folder):
    entries = Journal(user_file(folder, "maya")).unread()
    return [text_of(entry.messages[0]) for entry in entries if not entry.covers]


def test_threads_on_two_objects_store_and_send_each_turn_once(tmp_path):
    memories = [opened(tmp_path, budget=4000) for _ in range(2)]
    texts = [f"Code K{number}." for number in range(48)]

    def work(number):
        memory = memories[number % 2]
        say(memory, texts[number])
        if random.Random(number).random() < 0.2:
            memory.end_session()
        assert sent(memory, "Which code?").count(texts[number]) == 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(len(texts))))
    assert sorted(stored(tmp_path)) == sorted(texts)


def test_killed_writers_lose_no_turn_that_was_acknowledged(tmp_path):
    writers = {
        name: subprocess.Popen(
            [sys.executable, "-c", WRITER, tmp_path, name], stdout=subprocess.PIPE
        )
        for name in "abc"
    }
    acknowledged = {}
    for name, writer in writers.items():
        with writer:
            lines = [writer.stdout.readline() for _ in range(random.Random(name).randint(2, 9))]
            writer.kill()
            assert all(lines)
            acknowledged[name] = len(lines + writer.stdout.readlines())
    for name, count in acknowledged.items():
        own = [text for text in stored(tmp_path) if text.startswith(name)]
        assert own == [f"{name} {number}" for number in range(len(own))]
        assert len(own) - count in (0, 1)
    assert "Noted." in sent(opened(tmp_path), "Well?")


@pytest.mark.parametrize("erase", ["forget", "delete the file"])
def test_nothing_is_served_after_an_erasure_and_the_user_can_start_again(tmp_path, erase):
    one = opened(tmp_path, lambda *_: SECRET, documents=["Gate codes have four digits."])
    other, tom = opened(tmp_path), opened(tmp_path, user_id="tom")
    say(one, SECRET)
    say(tom, "My gate code is T1000.")
    one.end_session()
    assert all("G4471" in sent(memory, QUESTION) for memory in (one, other))
    if erase == "forget":
        one.forget()
    else:
        user_file(tmp_path, "maya").unlink()
    assert b"G4471" not in on_disk(tmp_path)
    chat(one, 5)  # more entries than before, so their numbers alone would not show the erasure
    for memory in (one, other):
        assert "G4471" not in sent(memory, QUESTION)
        assert "lot 100" in sent(memory, "Which lot did we brew?")
    assert "four digits" in sent(one, QUESTION)
    assert "T1000" in sent(tom, QUESTION)


def test_a_summary_that_was_being_written_does_not_outlive_an_erasure(tmp_path):
    def summarize(summary, messages):
        memory.forget()
        say(memory, "Hello.")
        return SECRET

    memory = opened(tmp_path, summarize)
    say(memory, SECRET)
    memory.end_session()
    assert b"G4471" not in on_disk(tmp_path)


def test_two_goodbyes_at_once_store_one_summary(tmp_path):
    memory = opened(tmp_path, lambda *_: opened(tmp_path).end_session() or "Second.")
    say(memory, "Hello.")
    memory.end_session()
    assert sent(memory, "Hello?").count("summary:") == 1


@pytest.mark.parametrize("call", ["plainly", "inside a loop", "awaited"])
def test_an_async_summariser_works(tmp_path, call):
    loops = []

    async def summarize(summary, messages):
        await asyncio.sleep(0)
        loops.append(asyncio.get_running_loop())
        return "The ticket is TK-81."

    async def goodbye():
        if call == "awaited":
            await memory.aend_session()
            assert loops == [asyncio.get_running_loop()]
        else:
            memory.end_session()

    memory = opened(tmp_path, summarize)
    say(memory, "Hello.")
    memory.end_session() if call == "plainly" else asyncio.run(goodbye())
    assert "TK-81" in sent(memory, "Well?")


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    user_file(tmp_path, "maya").write_text("not a database " * 20)
    with pytest.raises(BadInput, match="is damaged"):
        opened(tmp_path)
    assert on_disk(tmp_path) == b"not a database " * 20
