"""The solved stores, used by processes that really are separate."""

import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from memorylab import servers
from memorylab.worked.postgres_history import PostgresHistory
from memorylab.worked.redis_history import RedisHistory
from memorylab.worked.sqlite_history import SQLiteHistory
from solutions.shared.stores.history_cases import tool_turn

HISTORIES = {"sqlite": SQLiteHistory, "redis": RedisHistory, "postgres": PostgresHistory}

WRITER = """
import os, sys
from solutions.shared.stores.history_cases import tool_turn
from {history.__module__} import {history.__name__}

history = {history.__name__}(*{arguments!r})
print(history.create("maya"), flush=True)
conversation_id = input()
for number in range(40):
    history.append("maya", conversation_id, tool_turn(f"{{sys.argv[1]}}{{number}}", note="'\\0"))
os._exit(0)  # as a crash would: nothing is closed or flushed
"""


@contextmanager
def empty_database(store, folder):
    if store == "sqlite":
        yield [str(folder / "shop.db")]
    elif sentence := servers.missing(store):
        pytest.skip(sentence)
    else:
        with servers.workspace(store) as url:
            yield [url, 3600] if store == "redis" else [url]


@pytest.mark.parametrize("store", HISTORIES)
def test_two_processes_write_at_once_and_a_third_finds_every_turn(store, tmp_path):
    with empty_database(store, tmp_path) as arguments:
        program = WRITER.format(history=HISTORIES[store], arguments=arguments)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        writers = [
            subprocess.Popen([sys.executable, "-c", program, name], **pipes) for name in "AB"
        ]
        shared, unused = (writer.stdout.readline().strip() for writer in writers)
        for writer in writers:
            print(shared, file=writer.stdin, flush=True)
        for writer in writers:
            writer.communicate()
            assert writer.returncode == 0

        with closing(HISTORIES[store](*arguments)) as history:
            turns = history.load("maya", shared, 1000)
            assert history.load("maya", unused, 5) == []
            with pytest.raises(LookupError):
                history.load("budi", shared, 5)

    assert len(turns) == 80
    for name in "AB":
        written = [tool_turn(f"{name}{number}", note="'\0") for number in range(40)]
        assert [turn for turn in turns if turn in written] == written
