from autograder.checking.questions import Key


def q_angles(sides):
    return Key(
        180 * (sides - 2), "Each triangle has 180.", [(180 * sides, "That is two too many.")]
    )
