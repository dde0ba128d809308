from autograder.checking.questions import Key, choice_key
from autograder.language import _


def q_agent_request(start: int, calls: int, result: int, keep: int) -> Key:
    cleared = calls - keep
    size = start + 30 * calls + result * keep + 10 * cleared
    return Key(
        size,
        _(t"All {calls} calls stay, with {keep} whole results and {cleared} cleared results."),
        [
            (size - 10 * cleared, _("A cleared result is still an item, and has 10 tokens.")),
            (size - 30 * cleared, _("The call of a cleared result stays in the request.")),
            (size - 40 * cleared, _("Clearing removes no item. Each call and result stays.")),
            (size + result - 10, _("The result that is not yet read is one of those kept.")),
            (start + calls * (30 + result), _("That is the size with no clearing.")),
        ],
    )


def q_notes_size(limit: int, added: int, removed: int) -> Key:
    first = limit - 8
    third = first - removed + 6
    size = third + added
    return Key(
        size,
        _(
            t"Edit 1 gives {first}. Edit 2 is refused. Edit 3 gives {third}, "
            t"so now there is room for edit 4."
        ),
        [
            (size + added, _("Edit 2 would pass the limit, so it changes nothing.")),
            (third, _("Edit 3 made room, so the line that was refused now fits.")),
            (size + 8, _("An edit that does not fit is refused whole. It is not cut to fit.")),
            (size - 6, _("Edit 3 also puts in a text of 6 tokens.")),
        ],
    )


def q_search_scope(order: list[int]) -> Key:
    return choice_key(
        order,
        right=2,
        reasons=[
            _("An instruction makes it less likely, but the model may still follow the log."),
            _("The model would know Maya's id, but it could still write another one."),
            _("The id then never passes through the model, so no text can change it."),
            _("The model can still write `budi` in the arguments, and that id would be used."),
            _("By then the model has read Budi's memories, and can repeat them."),
        ],
    )
