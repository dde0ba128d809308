from autograder.checking.questions import question


@question(
    title="A shape's angles",
    hint="Cut it into triangles.",
    today={"sides": 3},
    draw=lambda random: {"sides": random.randint(3, 40)},
)
def q_angles(sides):
    return f"How many degrees do the angles of a shape with {sides} sides add up to?"
