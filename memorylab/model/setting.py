"""The one setting that switches the lessons from the practice model to a real one."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from autograder.language import _
from memorylab.errors import BadInput, Unavailable

SETTING = "MEMORYLAB_MODEL"
LOCAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LOCAL_HOST, LOCAL_PORT = "127.0.0.1", 8135
OPENAI_URL = "https://api.openai.com/v1"
OLLAMA_PORT = 11434
OLLAMA_URL = f"http://127.0.0.1:{OLLAMA_PORT}/v1"


@dataclass(frozen=True)
class RealModel:
    name: str
    url: str
    key_variable: str = "MEMORYLAB_API_KEY"  # so an OpenAI key never reaches another server
    how_to_start: str = field(
        default_factory=lambda: _(
            t"Check that the server is running, and its address in {SETTING}."
        ),
        compare=False,
    )
    is_ollama: bool = False

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    @property
    def on_this_machine(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")


def chosen_model() -> RealModel | None:
    """The real model that the setting names, or None for the practice model."""
    value = os.environ.get(SETTING, "").strip()
    if value in ("", "practice"):
        return None
    model = _parse(value)
    if model.url == OPENAI_URL and not model.key:
        raise Unavailable(_(t"{SETTING} names an OpenAI model: set OPENAI_API_KEY to your key."))
    if not (model.key.isascii() and model.key.isprintable()):
        variable = model.key_variable
        raise BadInput(_(t"{variable} holds a character that no key has: copy it again."))
    return model


def _parse(value: str) -> RealModel:
    if value == "local":
        start = _("Run `memorylab serve-model` in a terminal, and leave it running.")
        return RealModel(LOCAL_MODEL, f"http://{LOCAL_HOST}:{LOCAL_PORT}/v1", how_to_start=start)
    name, at, url = value.partition("@")
    if name and _is_address(url):
        url = url.rstrip("/")
        if url == OPENAI_URL:
            return _openai(name)
        return RealModel(name, url, is_ollama=urlsplit(url).port == OLLAMA_PORT)
    provider, _colon, name = value.partition(":")
    if name and not at and provider == "openai":
        return _openai(name)
    if name and not at and provider == "ollama":
        start = _(t"Start Ollama, and fetch the model with `ollama pull {name}`.")
        return RealModel(name, OLLAMA_URL, how_to_start=start, is_ollama=True)
    # The value is not repeated, in case it is a key that was pasted in the wrong place.
    raise BadInput(
        _(
            t"{SETTING} must be practice, local, openai:MODEL, ollama:MODEL "
            t"or MODEL@http://HOST:PORT/v1."
        )
    )


def _openai(name: str) -> RealModel:
    return RealModel(name, OPENAI_URL, "OPENAI_API_KEY", _("Check your internet connection."))


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
