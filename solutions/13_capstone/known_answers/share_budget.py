from autograder.known_answers import edit

RIGHT = {
    "exact fractions": edit(
        "int(room * shares[layer])", "int(room * __import__('fractions').Fraction(shares[layer]))"
    ),
    "a running spare": """
        import math

        def share_budget(room, needs, shares):
            grants = {name: min(needs[name], math.floor(shares[name] * room)) for name in shares}
            spare = room - sum(grants.values())
            for name in needs:
                extra = min(spare, needs[name] - grants[name])
                grants[name] += extra
                spare -= extra
            return grants
    """,
    "all but what later layers are promised": """
        def share_budget(room, needs, shares):
            promised = [min(need, int(room * shares[name])) for name, need in needs.items()]
            grants = {}
            for i, (name, need) in enumerate(needs.items()):
                grants[name] = min(need, room - sum(grants.values()) - sum(promised[i + 1 :]))
            return grants
    """,
}
WRONG = {
    "first come, first served": (
        edit("min(need, int(room * shares[layer]))", "0"),
        "its own share",
    ),
    "shares as ceilings": (edit("grants[layer] + spare", "grants[layer]"), "spare tokens"),
    "rounds to nearest": (edit("int(room *", "round(room *"), "rounded down"),
    "fractions of tokens": (edit("int(room *", "(room *"), "Tokens are whole"),
    "more than is needed": (
        edit("min(need, grants[layer] + spare)", "grants[layer] + spare"),
        "needs only",
    ),
    "the order of the shares": (
        edit(
            "    for layer, need in needs.items():",
            "    for layer in shares:\n        need = needs[layer]",
        ),
        "order of `needs`",
    ),
    "changes the needs": (
        edit("    return grants", "    needs.update(grants)\n    return needs"),
        "changed `needs`",
    ),
    "the course's own": (
        "from memorylab.worked.capstone_steps import share_budget",
        "course's own",
    ),
    "the course's shares": (edit("shares[layer]", "SHARES[layer]"), "its own share"),
    "texts for numbers": (
        edit("return grants", "return {k: str(n) for k, n in grants.items()}"),
        "a number",
    ),
    "returns the needs if they fit": (
        edit("return grants", "return needs if grants == needs else grants"),
        "`needs` itself",
    ),
    "scales the shares to 1": (
        edit("shares[layer]", "shares[layer] / sum(shares.values())"),
        "spare tokens",
    ),
    "rounds before rounding down": (
        edit("int(room * shares[layer])", "int(round(room * shares[layer], 2))"),
        "rounded down",
    ),
    "a share of 0 gets nothing": (
        edit("+ spare)", "+ spare * bool(shares[layer]))"),
        "spare tokens",
    ),
    "at least one token": (
        edit("int(room * shares[layer])", "max(bool(room), int(room * shares[layer]))"),
        "rounded down",
    ),
    "three layers at most": (edit("in needs.items():", "in [*needs.items()][:3]:"), "spare tokens"),
}
CLAUSES = {
    "whole tokens": ("whole tokens, within the room", "fractions of tokens"),
    "First each layer gets its share": ("no layer is starved", "first come, first served"),
    "rounded down": ("spare tokens go round in order", "rounds to nearest"),
    "in the order of `needs`": ("spare tokens go round in order", "the order of the shares"),
    "No layer gets more than it needs": ("no more than a layer needs", "more than is needed"),
    "left unchanged": ("no layer is starved", "changes the needs"),
}
