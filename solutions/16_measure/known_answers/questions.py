"""Each answer, found in another way than its key finds it."""

import itertools
import math


def q_measure_how_many(count, margin, wanted):
    spread = margin * math.sqrt(count)
    return next(n for n in itertools.count(count) if spread / math.sqrt(n) <= wanted + 1e-9)


def q_measure_clear_gains(changes):
    intervals = [range(gain - margin, gain + margin + 1) for gain, margin in changes]
    return [number for number, interval in enumerate(intervals, 1) if min(interval) > 0]


def q_measure_report(rankings):
    tests = dict(rankings)
    return tests[sorted(tests)[-1]]
