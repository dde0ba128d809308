"""Each answer, found in another way than its key finds it."""

import re

from memorylab.worked.capstone_steps import lend_to_neighbours, share_budget

from .. import questions


def q_capstone_grants(room, working, semantic, episodic):
    needs = {"working": working, "semantic": semantic, "episodic": episodic}
    return list(
        share_budget(room, needs, dict(zip(needs, (0.5, 0.25, 0.25), strict=True))).values()
    )


def q_capstone_lending(scores):
    return list(lend_to_neighbours(scores, [0.5, 0.25]))


def q_capstone_broken_layer(asked):
    wording = questions.q_capstone_broken_layer.wording(asked=asked)
    return [int(n) for n in re.findall(r"(\d)\. .*(?:gate code|ship|policy)", wording)]
