"""The memory: working, episodic and semantic layers for one user, within one budget."""

import asyncio
from bisect import insort
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from pathlib import Path
from threading import Lock
from typing import Any

from memorylab.errors import BadInput
from memorylab.layers.corrections import Corrections
from memorylab.layers.embedders import EmbedTexts, find_embedder
from memorylab.layers.fitting import HEADING, fit_note
from memorylab.layers.index import SHORTLIST, PassageIndex
from memorylab.layers.journal import Entry, Journal
from memorylab.layers.passages import Passage, spoken_pieces
from memorylab.layers.ranking import OTHER_EMBEDDERS_WEIGHTS, WEIGHTS
from memorylab.layers.redaction import Redact, redact_cards, redacted
from memorylab.layers.steps import (
    SHARES,
    lend_to_neighbours,
    quote_passages,
    share_budget,
    user_file,
)
from memorylab.layers.summaries import Summarize, summary_of
from memorylab.layers.turns import checked_turn, readable_turn, whole_characters
from memorylab.layers.working import newest_that_fit, paired, size_of
from memorylab.messages import Message, flatten, system, text_of, user
from memorylab.tokens import clip_text, count_tokens, text_tokens
from memorylab.words import Stem, stemmer_for

_SMALLEST_NOTE = 65  # tokens: a heading, a date and two short passages
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class ThreeLayerMemory:
    """One user's newest turns, summaries and searchable past, within one budget.

    Threads may share an object, and processes may share a folder.

    embedder: "english", "multilingual", or a function from a list of texts to their vectors.
    stemmer: a Snowball language, such as "indonesian", or a function from a word to its stem.
    redact: what every text goes through before it is stored, or None.
    weights: what each signal of the ranking is worth.
    """

    def __init__(
        self,
        system_prompt: str,
        summarize: Summarize,
        max_tokens: int,
        user_id: str,
        folder: Path | str,
        documents: Iterable[str] = (),
        *,
        embedder: str | EmbedTexts = "english",
        stemmer: str | Stem = "english",
        redact: Redact | None = redact_cards,
        weights: Mapping[str, float] | None = None,
    ) -> None:
        if not isinstance(user_id, str):
            raise BadInput(f"`user_id` must be text, not {type(user_id).__name__}.")
        if weights is None:
            weights = WEIGHTS if embedder == "english" else OTHER_EMBEDDERS_WEIGHTS
        if unknown := weights.keys() - WEIGHTS.keys():
            raise BadInput(f"There is no signal {min(unknown)!r}. Choose from {[*WEIGHTS]}.")
        self.system_prompt = system_prompt
        self.summarize = summarize
        self.max_tokens = max_tokens
        self.weights = weights
        self._redact = redact or str
        self._embedder = find_embedder(embedder)
        self._stem = stemmer if callable(stemmer) else stemmer_for(stemmer)
        self._documents = documents if isinstance(documents, str) else list(documents)
        self._lock = Lock()  # guards what was read from the journal; SQLite guards the file
        self._start_empty()
        self.journal = Journal(user_file(Path(folder), user_id), self._embedder)
        self._catch_up()

    def add(self, turn: Iterable[Any], when: date | None = None) -> None:
        """Record a finished turn, or raise `BadInput` and record nothing. `when` defaults to now."""
        day = _day(when, "when")
        if messages := [redacted(message, self._redact) for message in checked_turn(turn)]:
            self.journal.write_turn(checked_turn(messages), day)  # `redact` may be anyone's

    def end_session(self) -> None:
        """Close the conversation. If the summariser fails, its turns are offered again next time."""
        self._end_session(None)

    async def aend_session(self) -> None:
        """`end_session` without blocking. An `async def` summariser runs on the caller's loop."""
        await asyncio.to_thread(self._end_session, asyncio.get_running_loop())

    def context(self, question: str, now: date | None = None) -> list[Message]:
        """The request to send: the system prompt, dated records, the newest turns, the question."""
        if not isinstance(question, str):
            raise BadInput(f"The question must be text, not {type(question).__name__}.")
        question, today = whole_characters(question), _day(now, "now")
        first, last = system(whole_characters(self.system_prompt)), user(question)
        room = self.max_tokens - count_tokens([first, last])
        if room < 0:
            raise BadInput(f"The system prompt and question are {-room} tokens over the budget.")
        with self._lock:
            self._catch_up()
            return [first, *self._remembered(question, today, room), last]

    def forget(self) -> None:
        """Erase this user. Every other object, in any process, finds that out before it answers."""
        with self._lock:
            self.journal.erase()
            self._catch_up()

    def _start_empty(self) -> None:
        self.index = PassageIndex(self._documents, self._embedder, self._stem)
        self._corrections = Corrections(self.index)
        self._turns: list[Entry] = []  # by day
        self._summary: Entry | None = None  # the newest; the older ones are found by search
        self._summarised = 0  # the number of the last turn that a summary covers

    def _catch_up(self) -> None:
        """File what is new on disk: our own writes, another process's, or all after a restart."""
        identity = self.journal.identity
        entries = self.journal.unread()
        if self.journal.identity != identity:
            self._start_empty()
        for entry in entries:
            self.index.add(entry.passages, entry.vectors, entry.signs)
            if not entry.covers:
                insort(self._turns, entry, key=lambda turn: turn.day)
            elif not self._summary or entry.day >= self._summary.day:
                self._summary = entry
            self._summarised = max(self._summarised, entry.covers)
        self._corrections.catch_up()

    def _end_session(self, loop: asyncio.AbstractEventLoop | None) -> None:
        with self._lock:  # not held while the summariser works
            self.journal.close_conversation()
            self._catch_up()
            identity, closed = self.journal.identity, self.journal.closed
            waiting = [turn for turn in self._turns if self._summarised < turn.number <= closed]
        turns = [readable_turn(turn.messages) for turn in waiting]
        if text := summary_of(turns, self.summarize, self.max_tokens, loop):
            covers = max(turn.number for turn in waiting)
            self.journal.write_summary(self._redact(whole_characters(text)), covers, identity)

    def _remembered(self, question: str, today: date, room: int) -> list[Message]:
        dateline = f"Today is {_WEEKDAYS[today.weekday()]} {today.isoformat()}."
        dated = [user(dateline)] if 2 * size_of([user(dateline)]) <= room else []
        newest = self._turns[-max(2, self.max_tokens // 500) :]  # a large budget affords more
        yesterday = (today - timedelta(1)).isoformat()
        live = [t for t in newest if t.number > self.journal.closed and t.day >= yesterday]
        turns = [readable_turn(turn.messages) for turn in live or newest[-2:]]

        summary = text_of(self._summary.messages[0]) if self._summary else ""
        needs = {
            "working": size_of(paired(flatten(turns))),
            "semantic": room,
            "episodic": text_tokens(summary),
        }
        grants = share_budget(room - size_of(dated), needs, SHARES)
        if len(self.index.passages) > sum(len(turn.passages) for turn in newest):
            # In a small budget, search's share would not even pay for the heading of its note.
            grants["working"] = min(grants["working"], max(room - _SMALLEST_NOTE, room // 3))
        working = newest_that_fit(turns, grants["working"]) if live else []
        pinned = [] if live else _as_records(newest[-2:], grants["working"])
        if self._summary and (summary := clip_text(summary, grants["episodic"])):
            pinned.append(Passage((self._summary.number, 0), self._summary.day, "summary", summary))

        # Search gets every token that is left, and repeats nothing that is sent already.
        numbers, sent = {turn.number for turn in live}, "\n".join(map(text_of, working))

        def unsent(passages: list[Passage]) -> list[Passage]:
            return [p for p in passages if not (p.order[0] in numbers and p.text in sent)]

        shortlist = max(SHORTLIST, room // 30)
        matches = self.index.search(question, lend_to_neighbours, today, self.weights, shortlist)
        note = fit_note(
            pinned + unsent(matches),
            room - size_of(working),
            quote_passages,
            f"{dateline} {HEADING}",
            lambda passage: unsent(self._corrections.of(passage)),
        )
        return (note or dated) + working


def _as_records(turns: list[Entry], budget: int) -> list[Passage]:
    """The end of a conversation that is over, newest first, to be quoted under its date."""
    records = []
    for turn in reversed(turns):
        messages = newest_that_fit([readable_turn(turn.messages)], budget)
        budget -= size_of(messages)
        pieces = enumerate(spoken_pieces(messages))
        records += [Passage((turn.number, i), turn.day, *piece) for i, piece in pieces][::-1]
    return records


def _day(moment: date | None, name: str) -> date:
    if moment is None:
        return date.today()
    if not isinstance(moment, date):
        raise BadInput(f"`{name}` must be a datetime, not {type(moment).__name__}.")
    return date(moment.year, moment.month, moment.day)
