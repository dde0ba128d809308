from autograder.checking.questions import Key
from autograder.language import _


def q_request_size(system: int, user: int) -> Key:
    text = system + user
    return Key(
        text + 11,
        _(
            t"3 for the request, then 3 + 1 + {system} and 3 + 1 + {user}. Eleven of the tokens "
            t"are not text at all."
        ),
        [
            (
                text,
                _(
                    "That is the text alone. Each message also has a frame and a role, and the "
                    "request adds 3."
                ),
            ),
            (text + 8, _("That is the two messages. The request adds 3 more, to prime the reply.")),
            (text + 9, _("That leaves out the two roles, at one token each.")),
            (text + 14, _("The request's own 3 tokens count once, not once a message.")),
        ],
    )


def q_messages_sent(start: int, calls: int) -> Key:
    before = [start + 2 * done for done in range(calls)]
    return Key(
        [size + 1 for size in before],
        _(
            "The first call sends the history and a question. Each call then leaves two more messages behind."
        ),
        [
            (before, _("That is the history before each call. The new question is sent as well.")),
            (
                [start + 1 + done for done in range(calls)],
                _("The replies are resent too, so each call leaves two messages behind."),
            ),
            (
                [size + 2 for size in before],
                _("That is the history after each call. A reply is not part of its own request."),
            ),
            (
                [start + 1] * calls,
                _(
                    "That would be so if the model remembered. It does not, so `ask` resends everything."
                ),
            ),
        ],
    )


def q_who_knows(calls: list[str]) -> Key:
    def numbers(*kinds: str) -> list[int]:
        return [number for number, call in enumerate(calls, 1) if call in kinds]

    return Key(
        numbers("tells", "in the prompt"),
        _(
            "The model knows what is in that one request, in any role. Neither the client nor the "
            "model keeps anything."
        ),
        [
            (
                numbers(*calls),
                _(
                    "Sharing a client shares a connection, not a conversation. Each call stands alone."
                ),
            ),
            (
                numbers("tells", "in the prompt", "refers back"),
                _("“As I said” points at an earlier call, which the model cannot see."),
            ),
            (
                numbers("asks", "in the prompt", "refers back"),
                _(
                    "A call that only asks relies on an earlier call, which the model cannot see. "
                    "Which requests hold the city?"
                ),
            ),
            (
                numbers("tells"),
                _(
                    "The model reads the system message too. It does not matter who mentions a fact."
                ),
            ),
            (
                numbers("in the prompt"),
                _("The city is in other requests too, although nobody asks for it there."),
            ),
        ],
        any_order=True,
    )
