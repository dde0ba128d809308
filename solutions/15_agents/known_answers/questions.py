"""Each answer, found in another way than its key finds it."""

import re
from contextlib import suppress

from memorylab.items import tool_call, tool_result
from memorylab.worked.agents import CLEARED, clear_results, edit_notes

from .. import questions


def q_agent_request(start, calls, result, keep):
    items = [tool_call("c", "track", "{}"), tool_result("c", "log")] * calls
    sizes = {None: 30, "log": result, CLEARED: 10}
    return start + sum(sizes[item.get("output")] for item in clear_results(items, keep))


def q_notes_size(limit, added, removed):
    """Each word is one token, and so is each line break."""
    notes = " cat" * removed + " dog" * (limit - 20 - removed)
    line = ("", " dog" * (added - 1))
    for old, new in [("", " dog" * 11), line, (" cat" * removed, " dog" * 6), line]:
        with suppress(ValueError):
            notes = edit_notes(notes, old, new, limit)
    return len(notes.split()) + notes.count("\n")


def q_search_scope(order):
    wording = questions.q_search_scope.wording(order=order)
    return re.search(r"\*\*(\w)\.\*\* Take the id from", wording)[1]
