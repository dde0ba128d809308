"""Grades every mutant of every solution, and lists the survivors: python tests/mutants.py [ID...]

A survivor is a gap in its check, unless it still meets the contract. Those that do are listed in
the lesson's known_answers/harmless_mutants.toml, each with the reason.
"""

import sys
import tomllib
from collections import Counter

from autograder.building.source import solved_notebook
from autograder.notebooks.cells import answer_id
from autograder.running.child import Limits
from autograder.running.launchers import fastest_launcher
from support.answers import grade_alone
from support.course import COURSE
from support.mutation import mutants

LIMITS = Limits(cpu_seconds=4, wall_seconds=15)


def try_lesson(lesson, exercise_ids):
    path = lesson.folder / "known_answers" / "harmless_mutants.toml"
    harmless = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    sources = {answer_id(cell): cell.source for cell in solved_notebook(lesson).cells}
    total = Counter()
    with fastest_launcher([lesson]) as launcher:
        for exercise_id in exercise_ids:
            tally = Counter()
            for label, source in mutants(sources[exercise_id]):
                verdict = grade_alone(exercise_id, source, lambda _: launcher, limits=LIMITS)
                if verdict.status == "not_graded":
                    sys.exit(verdict.message)
                excused = label in harmless.get(exercise_id, {})
                fate = (
                    "caught"
                    if verdict.status != "passed"
                    else "harmless"
                    if excused
                    else "survived"
                )
                tally[fate] += 1
                if fate == "survived":
                    print(f"  {exercise_id}: {label}", flush=True)
            print(f"{exercise_id}: {dict(tally)}", flush=True)
            total += tally
    return total


def main(wanted):
    total = Counter()
    for lesson in COURSE.lessons:
        coding = [found for found in lesson.exercise_ids if found in lesson.coding_ids]
        if chosen := [e for e in coding if not wanted or {e, lesson.number} & wanted]:
            total += try_lesson(lesson, chosen)
    breaking = total["caught"] + total["survived"]
    print(f"Caught {total['caught']} of {breaking} mutants; {total['harmless']} more are harmless.")
    return 1 if total["survived"] else 0


if __name__ == "__main__":
    sys.exit(main(set(sys.argv[1:])))
