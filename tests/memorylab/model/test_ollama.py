import openai
import pytest

from autograder.errors import Unavailable
from memorylab import connect, user
from memorylab.model import setting


@pytest.fixture
def ollama(serve, monkeypatch):
    def start(name="llama3.2", **details):
        running = [{"name": "llama3.2:1b", "context_length": 99_999}]

        def reply(path, body):
            if path == "/api/ps":
                return 200, {"models": running}
            if body["model"] != "llama3.2":
                return 404, {"error": "model not found"}
            if path == "/api/generate":
                running.append({"name": "llama3.2:latest", **details})
                return 200, {"done": True}
            return 200, {"choices": [{"message": {"role": "assistant", "content": "Real."}}]}

        server = serve(reply)
        monkeypatch.setattr(setting, "OLLAMA_URL", server.url)
        monkeypatch.setenv("MEMORYLAB_MODEL", f"ollama:{name}")
        return server

    return start


def ask(words, cap=9):
    create = connect().chat.completions.create
    response = create(model="m", messages=[user("bean " * words)], max_completion_tokens=cap)
    return response.choices[0].message.content


def test_the_cap_goes_under_the_name_that_ollama_knows(ollama):
    server = ollama()
    ask(1)
    [(_, body)] = server.received
    assert (body["model"], body["max_tokens"]) == ("llama3.2", 9)
    assert "max_completion_tokens" not in body


@pytest.mark.parametrize(
    ("details", "words", "cap", "context"),
    [
        ({"context_length": 2048}, 2100, 9, "2,048"),
        ({"context_length": 2048}, 1000, 1100, "2,048"),
        ({}, 4200, 9, "4,096"),
    ],
)
def test_a_request_that_would_be_cut_is_never_sent(ollama, details, words, cap, context):
    server = ollama(**details)
    with pytest.raises(openai.BadRequestError, match=f"{context}.*OLLAMA_CONTEXT_LENGTH") as error:
        ask(words, cap)
    assert (error.value.code, server.received) == ("context_length_exceeded", [])


def test_a_larger_context_is_used(ollama):
    ollama(context_length=32_768)
    assert ask(20_000) == "Real."


def test_a_missing_model_is_named(ollama):
    ollama("absent")
    with pytest.raises(Unavailable, match="does not offer you the model absent"):
        ask(1)


@pytest.mark.parametrize(("port", "expected"), [(11434, True), (8000, False)])
def test_ollama_is_known_by_its_port(monkeypatch, port, expected):
    monkeypatch.setenv("MEMORYLAB_MODEL", f"llama3.2@http://example.invalid:{port}/v1")
    assert setting.chosen_model().is_ollama == expected
