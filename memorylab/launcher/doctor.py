"""`memorylab doctor`: what is ready, what is missing, and the command that gets it."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

from packaging.requirements import Requirement

from autograder.course import current_course
from autograder.environment import find_program, requirements
from autograder.language import _
from memorylab import servers
from memorylab.embeddings import model_is_cached
from memorylab.installing import (
    COURSE,
    PYTHON,
    how_to_add,
    how_to_install,
    how_to_restore,
    how_to_run,
)
from memorylab.model.setting import chosen_model
from memorylab.tokens import text_tokens


@dataclass(frozen=True)
class Finding:
    what: str
    problem: str | None
    required: bool

    def __str__(self) -> str:
        ready, missing, optional = states = _("ready"), _("MISSING"), _("optional")
        state = ready if not self.problem else missing if self.required else optional
        width = max(map(len, states)) + 1
        advice = f"\n{'':{width}}{self.problem}" if self.problem else ""
        return f"{state:<{width}}{self.what}{advice}"


def examine() -> list[Finding]:
    python = sys.version.split()[0]
    langchain = ("langchain_classic", "langchain")
    return [
        _finding(_(t"Python {python} and the course's libraries"), _libraries, required=True),
        _finding(_("The lessons and the tokenizer's vocabularies"), _course_files, required=True),
        _model(),
        _finding(_("The embedding model (lessons 10, 11 and 13)"), _embedding_model),
        _finding(_("Redis (lesson 08)"), partial(servers.missing, "redis")),
        _finding(_("PostgreSQL (lesson 08)"), partial(servers.missing, "postgres")),
        _finding(_("LangChain, for the comparison in lesson 06"), partial(_extra, *langchain)),
        _finding(
            _("A local real model (memorylab serve-model)"),
            partial(_extra, "transformers", "local"),
        ),
        _finding(_("bubblewrap, to grade a class in isolation"), _bubblewrap),
    ]


def _finding(what: str, problem: Callable[[], str | None], required: bool = False) -> Finding:
    try:
        return Finding(what, problem(), required)
    except Exception as error:  # a broken installation can fail in any way, and must be reported
        return Finding(what, f"{error} {how_to_restore()}", required)


def _libraries() -> str | None:
    faults = {needed: fault for needed in requirements(COURSE) if (fault := _fault(needed))}
    return f"{' '.join(faults.values())} {how_to_install(faults)}" if faults else None


def _fault(needed: Requirement) -> str | None:
    name = needed.name
    try:
        found = version(name)
    except PackageNotFoundError:
        return _(t"{name} is not installed.")
    return None if found in needed.specifier else _(t"{name} is {found}, but {needed} is needed.")


def _course_files() -> str | None:
    text_tokens("ready")
    text_tokens("ready", "gpt-4")
    return (
        None
        if [lesson.master for lesson in current_course().lessons]
        else f"{_('No lessons.')} {how_to_restore()}"
    )


def _model() -> Finding:
    try:
        real = chosen_model()
    except (ValueError, RuntimeError) as error:
        return Finding(_("The model setting"), str(error), required=True)
    if real is None:
        return Finding(_("The chat model: the practice model, no key"), None, required=True)
    name, url = real.name, real.url
    return Finding(_(t"The chat model: {name} at {url} (not contacted)"), None, required=True)


def _embedding_model() -> str | None:
    fetch = f"{PYTHON} -c \"import memorylab; memorylab.embed(['hi'])\""
    return None if model_is_cached() else _(t"It downloads on first use. To fetch it now: {fetch}")


def _bubblewrap() -> str | None:
    if sys.platform != "linux":
        return _("It needs Linux. docs/isolation.md gives the routes for macOS and Windows.")
    return None if find_program("bwrap") else how_to_run("sudo apt install bubblewrap")


def _extra(module: str, extra: str) -> str | None:
    return None if find_spec(module) else how_to_add(extra)
