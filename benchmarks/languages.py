"""Recall in English, in Indonesian and from one to the other, with each embedder.

The shop's chat is the same turn for turn in both languages, so each planted fact can be asked for
in either. The first run downloads the multilingual model, which is 480 MB.
"""

from functools import partial
from itertools import product

from memorylab import ThreeLayerMemory, conversation
from memorylab.arena.contest import play, pooled
from memorylab.arena.entrants import ENTRANTS, three_layers
from memorylab.histories.history import History, Question
from memorylab.shop.returning import returning_customer

BUDGET, TURNS, SEEDS = 300, 60, range(3)
MEMORIES = {
    "plain vectors": ENTRANTS["vectors"],
    "english": three_layers(ThreeLayerMemory),
    "multilingual": three_layers(partial(ThreeLayerMemory, embedder="multilingual")),
}


def history(said_in: str, asked_in: str, seed: int) -> History:
    said, asked = (conversation(TURNS, language=one, seed=seed) for one in (said_in, asked_in))
    facts = zip(said.facts, asked.facts, strict=True)
    questions = [Question(translated.question, (fact.value,)) for fact, translated in facts]
    return History("customer", [said.turns], questions)


def main() -> None:
    rows = {
        f"said in {said}, asked in {asked}": [history(said, asked, seed) for seed in SEEDS]
        for said, asked in product(("en", "id"), repeat=2)
    }
    rows["Budi's year, in id"] = [returning_customer("budi")]
    print(f"{'':26}{'questions':>10}" + "".join(f"{name:>15}" for name in MEMORIES))
    for label, histories in rows.items():
        results = [pooled([play(h, m, BUDGET) for h in histories]) for m in MEMORIES.values()]
        asked = sum(bool(answer.question.evidence) for answer in results[0].answers)
        print(f"{label:26}{asked:10}" + "".join(f"{r.recall():15.0%}" for r in results), flush=True)


if __name__ == "__main__":
    main()
