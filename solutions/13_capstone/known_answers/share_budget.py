from autograder.known_answers import edit

RIGHT = {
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
}
