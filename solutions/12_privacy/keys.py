from autograder.checking.questions import Key
from autograder.language import _


def q_privacy_copies(raw: str, copy: str) -> Key:
    return Key(
        [raw, copy],
        _(
            "The summary and vectors never held it, and the history was erased. Redacting first "
            "would have kept it out of the other two."
        ),
        [
            (
                [raw],
                _(
                    "That is one of them. What was copied from the history between Monday and Friday?"
                ),
            ),
            ([copy], _("That is one of them. What else was written before the redaction?")),
            (["history", raw, copy], _("That was so on Thursday. `forget_user` has since run.")),
            ([], _("`forget_user` reaches the live stores only. Some copies lie outside them.")),
        ],
        any_order=True,
    )


def q_privacy_orphans(conversations: int, messages: int, others: int) -> Key:
    hers = conversations * messages
    return Key(
        hers + others,
        _(
            t"Her conversations had gone, so the subquery found nothing. Her {hers} messages "
            t"remain, and nothing now says whose they are."
        ),
        [
            (
                others,
                _(
                    "That is what the colleague meant. But her conversations have gone by the "
                    "time the subquery looks for them."
                ),
            ),
            (
                hers,
                _("Her messages do remain. The question asks for all of the rows in the table."),
            ),
            (0, _("The statement names Maya's conversations only, so Budi's messages are safe.")),
        ],
    )


def q_privacy_shredding(old: int, others: int, new: int) -> Key:
    return Key(
        others + new,
        _(
            "Budi's tokens, and what was stored for her today. Her new key is a new random one, "
            "so her old tokens stay unreadable."
        ),
        [
            (
                old + others + new,
                _("Her new key is generated at random. It cannot open what the old one sealed."),
            ),
            (others, _("Budi's tokens, yes. But `seal` made Maya a new key when she came back.")),
            (new, _("Budi has his own key, which nobody destroyed.")),
            (
                old + others,
                _(
                    "The backup holds tokens and no keys, so restoring it does not bring her old key back."
                ),
            ),
        ],
    )
