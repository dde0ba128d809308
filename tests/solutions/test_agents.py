"""Lesson 15 says what happens, and its session runs under the real Agents SDK."""

import socket
import sqlite3
from contextlib import closing
from typing import Annotated

import pytest
from pydantic import Field

from memorylab.model import agents_sdk
from memorylab.model.client import practice_client
from memorylab.shop.tools import TRACKING, courier_log
from memorylab.widgets import agent_run
from memorylab.worked.agent_loop import ITEMS_TABLE
from memorylab.worked.agents import CLEARED, AgentSession, clear_results, edit_notes, search_tool


def test_the_window_fills_in_five_steps_unless_results_are_cleared():
    def run(keep):
        return agent_run.recorded_run(
            agent_run.SIX_ORDERS, [TRACKING], lambda items: clear_results(items, keep)
        )

    assert (len(run(6).requests), run(6).refused) == (5, True)
    assert [run(keep).refused for keep in (0, 3, 4)] == [False, False, True]
    assert "SC-1006" in run(0).reply


def test_what_the_lesson_asks_the_reader_to_try():
    live = agent_run.whole_agent_x_ray(clear_results, edit_notes, search_tool)
    assert "Kenari" in live.picture.value
    live.settings["limit"].value = 10
    assert "The limit is 10" in live.picture.value
    live.settings["message"].value = 'Replace "Bogor" with "Surabaya".'
    assert "I live in Surabaya." in live.picture.value
    live.settings["message"].value = 'Search for "budi address".'
    assert "Pajajaran" in live.picture.value
    assert "Darmo" not in live.picture.value


def test_without_the_extra_the_demonstration_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(agents_sdk, "find_spec", lambda name: None)
    shown = agent_run.with_the_sdk(None, AgentSession).html
    assert "pip install" in shown
    assert "openai-agents" in shown


def track_order(order_id: Annotated[str, Field(pattern="^SC-[0-9]{4}$")]) -> str:
    """Get the courier's log for one order."""
    return courier_log(order_id)


def test_the_real_sdk_runs_the_session_and_connects_to_nothing(monkeypatch):
    sdk = pytest.importorskip("agents", reason="the `agents` extra is not installed")
    from agents.run_config import ModelInputData
    from agents.tracing.traces import NoOpTrace

    reached = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **options: reached.append(address))
    model = agents_sdk.sdk_model(practice_client(agent_run.WINDOW))
    agent = sdk.Agent(name="Support", model=model, tools=[sdk.function_tool(track_order)])

    def clear(call):
        return ModelInputData(clear_results(call.model_data.input, 1), call.model_data.instructions)

    async def chat():
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute(ITEMS_TABLE)

            async def say(who, text, **settings):
                config = sdk.RunConfig(call_model_input_filter=clear, **settings)
                session = AgentSession(db, who)
                assert isinstance(session, sdk.Session)
                return (
                    await sdk.Runner.run(agent, text, session=session, run_config=config)
                ).final_output

            assert "SC-1006" in await say("maya", f"I live in Bogor. {agent_run.SIX_ORDERS}")
            # The newest two items start with a result, whose call the limit leaves out.
            short = sdk.SessionSettings(limit=2)
            assert "cannot see" in await say("maya", "Where do I live?", session_settings=short)
            assert "Bogor" in await say("maya", "Where do I live?")
            assert "cannot see" in await say("budi", "Where do I live?")
            return await AgentSession(db, "maya").get_items()

    outputs = [item["output"] for item in agents_sdk.run_async(chat) if "output" in item]
    assert len(outputs) == 6
    assert CLEARED not in outputs
    assert isinstance(sdk.trace("any"), NoOpTrace)
    assert reached == []
