"""Each answer, found in another way than its key finds it."""

import re

from .. import questions


def q_turns_after_race(held, workers):
    wording, read = questions.q_turns_after_race.wording(held=held, workers=workers), {}
    for worker, action in re.findall(r"([ABC]) (reads|writes)", wording):
        if action == "reads":
            read[worker] = held
        else:
            held = read[worker] + 1
    return held


def q_expiry_minutes(ttl, first, second):
    left, gone = {"owner": ttl, "turns": ttl}, {}
    for minute in range(1, 3 * ttl):
        left = {key: minutes - 1 for key, minutes in left.items()}
        if minute in (first, second):
            left["turns"] = ttl
        gone |= {key: minute for key, minutes in left.items() if minutes == 0}
    return [gone["owner"], gone["turns"]]


def q_ids_loaded(ids):
    return [row for row in ids if row > max(ids) - 3]
