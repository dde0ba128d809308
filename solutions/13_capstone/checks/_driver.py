"""Takes a three-layer memory through a story, and records the request for each question."""

import shutil
from pathlib import Path
from typing import Any, TypedDict

from autograder.checking.restart import restarted
from memorylab.messages import Message, text_of
from memorylab.scratch import scratch_folder
from solutions.shared.memories import STRAY
from solutions.shared.requests import as_request

from ._story import Note, Step


class Seen(TypedDict):
    requests: list[list[Message] | None]  # None for an id that the memory may refuse, and did
    mixed: list[list[str]]  # texts of different conversations that reached one `summarize`


def drive(memory_class: Any, steps: list[Step], documents: list[str], **settings: Any) -> Seen:
    """Each restart begins a new run. Only the files under `folder` pass from one to the next."""
    runs: list[list[Step]] = [[]]
    for step in steps:
        if step["do"] == "restart":
            runs.append([])
        runs[-1].append(step)

    with scratch_folder() as saved:
        settings |= {"saved": str(saved), "documents": documents}
        seen = run(memory_class, steps=runs[0], **settings)
        for restart, *later in runs[1:]:
            settings["documents"] = [*settings["documents"], *restart.get("documents", [])]
            more = restarted(run, memory_class, steps=later, **settings)
            seen["requests"] += more["requests"]
            seen["mixed"] += more["mixed"]
    return seen


def run(
    memory_class: Any,
    steps: list[Step],
    saved: str,
    system_prompt: str,
    budget: int,
    documents: list[str],
    notes: list[Note],
    padding: str = "",
    may_refuse: tuple[str, ...] = (),
) -> Seen:
    """The steps between two restarts. `padding` makes each summary longer."""
    seen = Seen(requests=[], mixed=[])
    memories: dict[str, Any] = {}
    shared = {"documents": documents[:]} if documents else {}  # one list for all, as in a bot

    def summarize(summary: str, messages: list[Message]) -> str:
        heard = "\n".join(map(text_of, messages))
        due = [note for note in notes if note["cue"] in heard]
        cues = {note["conversation"]: note["cue"] for note in due if "conversation" in note}
        if len(cues) > 1:
            seen["mixed"].append([*cues.values()])
        known = summary or ""
        text = " ".join([known, *(note["text"] for note in due if note["text"] not in known)])
        return (text.strip() or "Small talk.") + padding

    def take(step: Step) -> list[Message] | None:
        user_id = step["user"]
        if user_id not in memories:
            arguments = (system_prompt, summarize, budget, user_id, folder)
            memories[user_id] = memory_class(*arguments, **shared)
        if step["do"] == "ask":
            return _ask(memories[user_id], step["question"])
        if step["do"] == "add":
            memories[user_id].add(step["turn"])
        else:
            memories[user_id].end_session()
        return None

    # A copy at a new path defeats whatever a library has kept about the old one.
    with scratch_folder() as root:
        folder = Path(shutil.copytree(saved, root / "memories"))
        for number, step in enumerate(steps):
            if step["do"] == "empty the folder":
                (folder := root / f"empty-{number}").mkdir()
                memories.clear()
                continue
            try:
                request = take(step)
            except Exception:
                if step["user"] not in may_refuse:
                    raise
                request = None
            if step["do"] == "ask":
                seen["requests"].append(request)
        shutil.rmtree(saved)
        shutil.copytree(folder, saved)
    return seen


def _ask(memory: Any, question: str) -> list[Message]:
    returned = memory.context(question)
    request = as_request(returned)
    returned.insert(1, dict(STRAY))
    return request
