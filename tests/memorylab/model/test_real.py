import socket

import openai
import pytest
from click.testing import CliRunner
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from autograder.errors import BadInput, Unavailable
from memorylab import user
from memorylab.cli import main
from memorylab.model import local, setting, spend
from memorylab.model.client import connect, practice_client, practice_only
from memorylab.model.setting import OPENAI_URL, chosen_model

COMPLETION = {
    "model": "gpt-4o-mini",
    "choices": [{"index": 0, "message": {"role": "assistant", "content": "Real."}}],
    "usage": {
        "prompt_tokens": 300_000,
        "completion_tokens": 10_000,
        "prompt_tokens_details": {"cached_tokens": 200_000},
    },
}


@pytest.fixture
def server(serve):
    def reply(path, body):
        return mock.replies.pop(0) if len(mock.replies) > 1 else mock.replies[0]

    mock = serve(reply, "gpt-4o-mini")
    mock.replies = [(200, COMPLETION)]
    return mock


def ask(client, **options):
    response = client.chat.completions.create(model="gpt-4o", messages=[user("Hi")], **options)
    return response.choices[0].message.content


def test_the_same_lesson_code_reaches_the_chosen_model(server):
    assert ask(connect(), max_completion_tokens=9) == "Real."
    assert server.received[0][1] == {
        "model": "gpt-4o-mini",
        "messages": [user("Hi")],
        "max_completion_tokens": 9,
        "reasoning_effort": "none",
    }


def test_openai_gets_the_openai_key(server, monkeypatch):
    monkeypatch.setattr(setting, "OPENAI_URL", chosen_model().url)
    monkeypatch.setenv("MEMORYLAB_MODEL", "openai:gpt-4o-mini")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-chosen")
    ask(connect())
    assert server.received[0][0]["Authorization"] == "Bearer sk-chosen"


def test_an_openai_key_never_reaches_another_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: sk-private\nX-Key: sk-private")
    ask(connect())
    monkeypatch.setenv("MEMORYLAB_API_KEY", "for-this-server\n")
    ask(connect())
    assert "sk-private" not in "".join(str(headers) for headers, _ in server.received)
    assert server.received[1][0]["Authorization"] == "Bearer for-this-server"


def test_checks_never_reach_the_real_model(server):
    client = connect()
    with practice_only():
        assert "noted" in ask(client)
    assert "noted" in ask(practice_client())
    assert server.received == []
    assert ask(client) == "Real."


def test_an_oversized_request_is_refused_before_it_is_sent(server):
    with pytest.raises(openai.BadRequestError) as refused:
        ask(connect(context_window=20), max_completion_tokens=20)
    assert (refused.value.code, server.received) == ("context_length_exceeded", [])


def test_the_server_decides_about_unknown_keys(server):
    server.replies = [(400, {"error": {"message": "No timestamps.", "code": "unknown"}})]
    with pytest.raises(openai.BadRequestError, match="No timestamps") as refused:
        connect().chat.completions.create(model="m", messages=[user("Hi") | {"timestamp": 1}])
    assert refused.value.code == "unknown"


def test_spend_adds_up_across_clients(server, capsys):
    ask(connect())
    ask(connect())
    # A call: 100,000 at $0.15, 200,000 at $0.075 and 10,000 at $0.60 a million.
    total = "2 calls, 600,000 tokens in and 20,000 out. That is about $0.0720 at example prices"
    assert total in capsys.readouterr().err


def test_writing_the_cache_is_charged_at_its_own_price(serve, capsys):
    details = {"cached_tokens": 200_000, "cache_write_tokens": 60_000}
    usage = COMPLETION["usage"] | {"prompt_tokens_details": details}
    serve(lambda path, body: (200, COMPLETION | {"usage": usage}), "gpt-5.6-terra")
    ask(connect())
    # 40,000 at $2, 200,000 at $0.20, 60,000 at $2.50 and 10,000 at $12 a million.
    assert "about $0.3900 at 2027-01 list prices" in capsys.readouterr().err


def test_a_notebook_shows_one_spend_line_a_cell(server, monkeypatch):
    shell = InteractiveShell.instance()
    monkeypatch.setattr(spend, "get_ipython", lambda: shell)
    try:
        with capture_output() as captured:
            for cell in (1, 1, 2):
                shell.execution_count = cell
                ask(connect())
    finally:
        InteractiveShell.clear_instance()
    assert [output.update for output in captured.outputs] == [False, True, False]
    assert "3 calls" in captured.outputs[-1].data["text/plain"]


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (401, {"error": {"message": "Bad key sk-123"}}, "Put a valid one in MEMORYLAB_API_KEY"),
        (404, {"error": "no such model"}, "does not offer you the model gpt-4o-mini"),
        (429, {"error": {"code": "rate_limit_exceeded"}}, "Wait a minute"),
        (429, {"error": {"code": "insufficient_quota"}}, "no credit left"),
        (503, {}, "failed with status 503"),
        (200, "<html>", "not a Chat Completions server"),
    ],
)
def test_a_fault_gets_one_line_that_says_what_to_do(server, status, body, advice):
    server.replies = [(status, body)]
    with pytest.raises(Unavailable, match=advice) as fault:
        ask(connect())
    assert "\n" not in str(fault.value)
    assert "sk-123" not in str(fault.value)


def test_a_passing_rate_limit_is_retried(server):
    server.replies = [(429, {}), (200, COMPLETION)]
    assert ask(connect()) == "Real."


def test_an_unreachable_server_is_named(monkeypatch):
    with socket.socket() as reserved:  # bound but not listening, so connections are refused
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        monkeypatch.setenv("MEMORYLAB_MODEL", f"any@{url}")
        with pytest.raises(Unavailable, match=f"Cannot reach {url}. Check that the server"):
            ask(connect())


@pytest.mark.parametrize(
    ("value", "name", "url"),
    [
        ("openai:gpt-4o-mini", "gpt-4o-mini", OPENAI_URL),
        (" ollama:llama3.2:1b ", "llama3.2:1b", "http://127.0.0.1:11434/v1"),
        ("local", "HuggingFaceTB/SmolLM2-135M-Instruct", "http://127.0.0.1:8135/v1"),
        ("org/model@https://example.invalid/v1/", "org/model", "https://example.invalid/v1"),
    ],
)
def test_the_setting_names_a_model_and_its_server(monkeypatch, value, name, url):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-unused")
    monkeypatch.setenv("MEMORYLAB_MODEL", value)
    assert (chosen_model().name, chosen_model().url) == (name, url)


@pytest.mark.parametrize("value", ["gpt-4o", "openai:", "m@host", "m@http://h:port", "@http://h"])
def test_a_malformed_setting_gets_the_forms_it_may_take(monkeypatch, value):
    monkeypatch.setenv("MEMORYLAB_MODEL", value)
    with pytest.raises(BadInput, match="openai:MODEL"):
        chosen_model()


def test_openai_needs_a_usable_key(monkeypatch):
    monkeypatch.setenv("MEMORYLAB_MODEL", "openai:gpt-4o-mini")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(Unavailable, match="set OPENAI_API_KEY"):
        chosen_model()
    monkeypatch.setenv("OPENAI_API_KEY", "“sk-pasted”")
    with pytest.raises(BadInput, match="copy it again"):
        chosen_model()


def test_serving_says_how_to_get_the_extra(monkeypatch):
    monkeypatch.setattr(local, "find_program", lambda name: None)
    with pytest.raises(Unavailable, match=r"pip install .transformers\[serving\]"):
        local.server_command(1)


def test_serving_names_a_busy_port(server):
    result = CliRunner().invoke(main, ["serve-model", "--port", str(server.server_port)])
    assert "already running" in result.stderr
