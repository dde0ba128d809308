"""The model that the lessons name. Before changing it, add it to EARLIER_MODELS."""

MODEL = "gpt-5.6-luna"
# Saved answers still name these, so the checks accept them and data/prices.json keeps them.
EARLIER_MODELS = ("gpt-4o",)


def is_lesson_model(name: object) -> bool:
    return name in (MODEL, *EARLIER_MODELS)
