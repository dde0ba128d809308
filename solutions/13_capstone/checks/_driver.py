"""Takes a three-layer memory through a story, and records the request for each question."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from memorylab.messages import Message, text_of
from memorylab.scratch import scratch_folder
from solutions.shared.memories import STRAY
from solutions.shared.requests import as_request

from ._restart import new_hashes
from ._stories import Step


def drive(
    memory_class: Any,
    system_prompt: str,
    budget: int,
    documents: list[str],
    notes: list[tuple[str, list[str]]],
    steps: list[Step],
    padding: int = 0,
    may_refuse: tuple[str, ...] = (),
) -> list[list[Message] | None]:
    """`notes` pairs each summary with the messages that bring it about.

    A memory may raise on the ids in `may_refuse`; their requests are then None.
    """

    def summarize(summary: str, messages: list[Message]) -> str:
        heard = "\n".join(map(text_of, messages))
        due = [note for note, cues in notes if any(cue in heard for cue in cues)]
        known = summary or ""
        text = " ".join([known, *(note for note in due if note not in known)]).strip()
        return (text or "Small talk.") + " They also chatted about Gayo." * (padding // 5)

    def take(step: Step) -> list[Message] | None:
        user_id = step["user"]
        if user_id not in memories:
            arguments = (system_prompt, summarize, budget, user_id, folder)
            memories[user_id] = memory_class(
                *arguments, **({"documents": documents[:]} if documents else {})
            )
        if step["do"] == "ask":
            return _ask(memories[user_id], step["question"])
        if step["do"] == "add":
            memories[user_id].add(step["turn"])
        else:
            memories[user_id].end_session()
        return None

    requests = []
    memories: dict[str, Any] = {}
    with scratch_folder() as root, ExitStack() as restarts:
        folder = Path(root, "first")
        folder.mkdir()
        for number, step in enumerate(steps):
            if step["do"] in ("restart", "move to an empty folder"):
                # A copy at a new path defeats whatever the process has kept about the old one.
                old, folder = folder, Path(root, f"after-step-{number}")
                folder.mkdir()
                if step["do"] == "restart":
                    shutil.copytree(old, folder, dirs_exist_ok=True)
                restarts.enter_context(new_hashes(set(memories)))
                memories.clear()
                continue
            try:
                request = take(step)
            except Exception:
                if step["user"] not in may_refuse:
                    raise
                request = None
            if step["do"] == "ask":
                requests.append(request)
    return requests


def _ask(memory: Any, question: str) -> list[Message]:
    returned = memory.context(question)
    request = as_request(returned)
    returned.insert(1, dict(STRAY))
    return request
