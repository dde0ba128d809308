"""What the message that carries a summary must be like."""

from autograder.language import _
from memorylab.messages import Message, text_of
from solutions.shared.summaries.differences import text_difference


def not_whole(message: Message, summary: str) -> str | None:
    if summary in (text := text_of(message)):
        return None
    difference = text_difference(text[max(0, text.find(summary[:3])) :], summary)
    return _("The second message should hold the summary, whole.") + " " + difference


def not_labelled(message: Message, summary: str) -> str | None:
    if (role := message["role"]) not in ("system", "developer", "user"):
        return _(t"The summary's role is `{role}`, as if the bot had said it just now.")
    if not any(map(str.isalpha, text_of(message).replace(summary, ""))):
        return _("The summary has no label. Tell the model, in a few words, what this text is.")
    return None
