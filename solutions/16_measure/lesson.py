# %% [markdown] id="0da1dfd75a"
# # 16. Measure and ship
#
# You change your memory, and its recall rises from 70% to 80%. Is it better, or were you lucky with the questions?
#
# In this lesson you measure recall together with its uncertainty, improve a ranking, and test it on questions that it has not seen. Then you take the memory out of the course. Allow 45 minutes.

# %% id="d3a59852d9"
import math
import statistics

from autograder import check, finish, hint, solution
from memorylab.histories.examples import Examples
from memorylab.layers.ranking import WEIGHTS

# %% [markdown] id="613f294d93"
# ## Watch a score mislead you
#
# We try many random ways to rank passages, and keep the one with the best recall on a few of the shop's questions. This is called **tuning**. Then we ask the winner all the other questions.

# %% tags=["skip-execution", "varies"] still="16_lucky_winner" id="0ca4a77b42"
from memorylab.arena.signals import measure_signals
from memorylab.shop.returning import CUSTOMERS, returning_customer
from memorylab.widgets.lucky_winner import lucky_winner

histories = [returning_customer(name) for name in CUSTOMERS]
lucky_winner(measure_signals(histories, room=60))

# %% [markdown] id="ae7e3112f9"
# The winner looks much better on the questions that chose it. It won partly by luck, and that luck does not repeat on new questions. This is called **overfitting**.
#
# Lower **Rankings tried** to 1, and on average there is no gap, because nothing was chosen. Put it back, then raise **Questions to tune on**. The gap gets smaller, but it stays.

# %% [markdown] id="1665ee41bc"
# ## Your own conversations
#
# The best questions to measure on come from your own users. The arena of lesson 13 reads five kinds of file, and the file never leaves your machine.
#
# | File | What `my_options` may need |
# |---|---|
# | OpenAI messages, as JSON or JSON Lines | `"owner": "account"`, if an unusual key says whose they are |
# | ShareGPT JSON | `"one_person": True`, if they are all one person's |
# | ChatGPT's `conversations.json` | `"newest": 20`, to read only the last conversations |
# | WhatsApp's exported chat | `"assistant": "Your name"` and `"day_first": True` |
# | A help desk's CSV, one message in each row | `"columns": {"text": "Body", "role": "Side"}` |
#
# Put your file beside this notebook, and name it below. If you have none, we use a sample: Tom's conversations, as a help desk would export them.

# %% tags=["skip-execution"] id="01c63f5090"
from pathlib import Path
from tempfile import TemporaryDirectory

from memorylab.widgets.sample_export import write_sample_export

my_file = None  # such as "conversations.json"
my_options = {}  # such as {"newest": 20}

scratch = TemporaryDirectory()
export = my_file or write_sample_export(Path(scratch.name))
if not my_file:
    print(*export.read_text(encoding="utf-8").splitlines()[:3], sep="\n")

# %% [markdown] id="0fec95492d"
# Now every strategy plays that file. If something in it is unclear, such as who the customer is, the message says which option to add. The line called "Yours" is the course's memory here.

# %% tags=["skip-execution", "varies"] still="16_arena" id="a529792e73"
from memorylab import ThreeLayerMemory
from memorylab.widgets.arena import arena

arena(ThreeLayerMemory, export, budgets=(250, 500), **my_options)

# %% [markdown] id="70cf8b600b"
# An export has no questions, so the arena makes some: it hides a rare word of a message, and asks for it by the words around it. Such questions are easy for any search, so several strategies may reach 100%. Real questions are better, and lesson 13 shows how to add them to a JSON file.
#
# The rest of this lesson uses your file if you named one. If not, it uses the shop's three customers and their 62 questions.

# %% [markdown] id="3818735f82"
# ## Two halves
#
# To measure without overfitting, divide the questions before you start. Use the **tuning half** as often as you like. Use the **test half** only at the end.
#
# `measure_signals` searches once for each question, and keeps the results in an `Examples` object. `room` is the number of tokens for recalled passages. We keep it small, so that the order matters.

# %% tags=["skip-execution"] id="dbea15a2b0"
from memorylab.histories.reader import read_conversations

if my_file:
    histories = read_conversations(my_file, **my_options)
examples = measure_signals(histories, room=60)
tuning, test = examples[0::2], examples[1::2]
tuning, test

# %% [markdown] id="bb71637a51"
# A **signal** is one number about a passage, such as how close its meaning is to the question. A **weight** says how much a signal counts. A passage's score is the sum of each signal times its weight, and the best passages fill the room.
#
# `recalls(weights)` gives each question's recall, from 0 to 1. It is 0.5 if half of the evidence was sent. `recall(weights)` gives their mean.

# %% tags=["skip-execution"] id="3e698e0cac"
meaning_alone = dict.fromkeys(WEIGHTS, 0.0) | {"meaning": 1.0}

print(tuning.recalls(meaning_alone))
print(f"{tuning.recall(meaning_alone):.0%}")

# %% [markdown] id="86b5486174"
# ## How sure is that number?
#
# Other questions from the same users would give another mean. A **95% confidence interval** is a range around your result. If you measured many times with new questions, about 95 of 100 such ranges would contain the true recall.
#
# For a share $p$ measured on $n$ questions, the usual range is $p$ plus or minus this **margin**:
#
# $$1.96 \sqrt{\frac{p\,(1 - p)}{n}}$$
#
# It has one fault. After 5 hits in 5 questions, $p$ is 1 and the margin is 0, as if you could be certain. The **plus four** method repairs this: first add four imaginary questions, two with recall 1 and two with recall 0.

# %% [markdown] id="6893570311"
# ### Exercise: recall with an interval
#
# *About 6 lines, 8 minutes.* `scores` has one recall for each question, each a number from 0 to 1. Return three numbers, `(recall, low, high)`, and do not round them.
#
# - `recall` is the mean of the real scores alone.
# - `low` and `high` are $p$ minus and plus the margin. Both $p$ and $n$ include the four imaginary questions.
# - A score such as 0.5 counts as it is, in both means.
# - `low` is never below 0, and `high` is never above 1.
# - Raise `ValueError` if there are no scores.
# - Leave the list unchanged.
#
# For `[1, 1, 1, 1, 1]`, the result is about `(1.0, 0.506, 1.0)`.


# %% answer="recall_interval" export="measuring"
def recall_interval(scores: list[float]) -> tuple[float, float, float]:
    ### BEGIN SOLUTION
    if not scores:
        raise ValueError("There are no scores.")
    n = len(scores) + 4
    p = (sum(scores) + 2) / n
    margin = 1.96 * math.sqrt(p * (1 - p) / n)
    return statistics.fmean(scores), max(0.0, p - margin), min(1.0, p + margin)
    ### END SOLUTION


# %%
check("recall_interval")

# %% tags=["skip-execution"] still="16_interval" id="2389925e86"
from memorylab.widgets.workbench import interval_width

interval_width(recall_interval)

# %% [markdown] id="f8013ea927"
# With 20 questions, a recall of 80% could really be 60% or 90%. Compare the rows: four times as many questions make the interval about half as wide. Move **Recall** to 100%. How many questions do you need before the low end of the interval is above 95%?

# %% [markdown] id="c9e7dfefb7"
# ## Is one ranking better than another?
#
# Two intervals can overlap even when one ranking is clearly better. Much of their width comes from the questions: some are easy for every ranking, and some are hard for all.
#
# So ask both rankings the **same** questions, and look at the difference on each one. This is a **paired** comparison. The **gain** is the mean of the differences, and its margin is
#
# $$1.96 \, \frac{s}{\sqrt{n}}$$
#
# Here $n$ is the number of questions, and $s$ is the sample standard deviation of the differences, which `statistics.stdev` computes. With fewer than about 30 questions, this margin is too small, so do not rely on it.

# %% [markdown] id="f9f7f289ca"
# ### Exercise: the gain
#
# *About 5 lines, 7 minutes.* `before[i]` and `after[i]` are the recalls of two rankings on question `i`. Return three numbers, `(gain, low, high)`, and do not round them.
#
# - `gain` is the mean of the differences. It is positive if `after` is better.
# - `low` and `high` are `gain` minus and plus the margin. No imaginary questions are added.
# - Every question counts, including those with no difference.
# - Do not limit the results to any range: a gain can be negative.
# - Raise `ValueError` if the lists have different lengths, or fewer than two questions.
# - Leave both lists unchanged.
#
# For `before=[0, 0, 1, 1]` and `after=[1, 0, 1, 1]`, the result is `(0.25, -0.24, 0.74)`.


# %% answer="paired_gain" export="measuring"
def paired_gain(before: list[float], after: list[float]) -> tuple[float, float, float]:
    ### BEGIN SOLUTION
    if len(before) != len(after) or len(before) < 2:
        raise ValueError("Give two lists of the same length, with two questions or more.")
    differences = [new - old for old, new in zip(before, after, strict=True)]
    gain = statistics.fmean(differences)
    margin = 1.96 * statistics.stdev(differences) / math.sqrt(len(differences))
    return gain, gain - margin, gain + margin
    ### END SOLUTION


# %%
check("paired_gain")

# %% [markdown] id="748031b16f"
# ## The ranking workbench
#
# If the whole interval of the gain is above 0, you have evidence that the change helps. If the interval contains 0, you do not know yet.
#
# The course's index has eleven signals. `meaning` is always on here. Try the other ten by hand, on the tuning half.
#
# | Signal | Favours a passage that |
# |---|---|
# | `meaning` | has a vector close to the question's |
# | `words` | has the question's words, or similar ones |
# | `words nearby`, `words in the conversation` | has those words in the passages around it, or anywhere in its conversation |
# | `neighbours` | is next to a good match, as in lesson 13 |
# | `speaker`, `date` | is from a person, or a time, that the question names |
# | `new words` | has words that nobody used before |
# | `opening` | is the first of its conversation |
# | `answer` | follows a question, and is not a question itself |
# | `length` | is short, because this weight is negative |

# %% tags=["skip-execution", "varies"] still="16_workbench" id="5c2a938014"
from memorylab.widgets.workbench import workbench

workbench(tuning, recall_interval, paired_gain)

# %% [markdown] id="9d1f1e527c"
# 1. Switch on **words** and **words nearby**. The two recall intervals overlap. Does the interval of the gain contain 0?
# 2. Switch on **date**. With the shop's questions nothing improves, because they name no date. A measurement says nothing about a kind of question that it does not include.
# 3. Find a signal that lowers recall. Can you be sure that it does harm?

# %% [markdown] id="1b5c812b5e"
# ## Let a program tune
#
# You have just changed one thing at a time, and kept what helped. A program can do the same with weights. For one signal, it tries a few weights while the others stay fixed, and keeps the best. Then it goes on to the next signal. This is **coordinate search**.
#
# One signal may help only after another has its weight, so a second round can improve the result.

# %% [markdown] id="327f0d12ab"
# ### Exercise: tune the weights
#
# *About 8 lines, 12 minutes.* `start` has a weight for every signal. Return better weights, found with `examples.recall(weights)`. Any method is allowed, and a few hundred tries are enough.
#
# The check simulates several shops, each with up to six signals. In each shop, different signals help, mislead or mean nothing. Good weights lie between -2 and 2. Your function gets the tuning half, and **its weights are scored on the test half**.
#
# - Return a dict with the same keys as `start`, and a finite number for each.
# - Recall on the test half must be at least 70%. The starting weights get about 40% or less, and coordinate search gets about 80% or more.
# - A misleading signal is lower for the evidence than for other passages. It needs a negative weight.
# - On `examples`, the result is never worse than `start`, even if `start` is already very good.
# - Leave `start` unchanged.


# %% answer="tune" export="measuring"
def tune(examples: Examples, start: dict[str, float]) -> dict[str, float]:
    ### BEGIN SOLUTION
    best = dict(start)
    for _round in range(2):
        for name in start:
            tries = [best | {name: weight} for weight in (0, 0.5, -0.5, 1, -1, 2, -2)]
            best = max([best, *tries], key=examples.recall)  # of equals, `max` keeps the first
    return best
    ### END SOLUTION


# %%
check("tune")

# %% [markdown] id="e9ade2c097"
# Now tune on the real tuning half, and use the test half for the first time.

# %% tags=["skip-execution", "varies"] still="16_halves" id="e1de5a4293"
from memorylab.widgets.workbench import both_halves

both_halves(tune, tuning, test, meaning_alone, paired_gain)

# %% [markdown] id="014dfff70e"
# Expect a smaller gain on the test half. That is the number to report. If you now change `tune` until this number rises, you are tuning on the test half, and you need new questions to test on.
#
# Our two halves share the same customers. With many users, put each user wholly in one half. The test then shows how the memory works for a new user.

# %% [markdown] id="4e73cb8c8b"
# ## Choose what to ship
#
# The weights to beat are the ones that you already have: the course's `WEIGHTS`. Start from those, so that `date` and `speaker` keep their weights even if none of your questions needs them. Replace them only if the whole interval of the gain is above 0.

# %% tags=["skip-execution"] id="8c12691f6a"
from memorylab.course_versions import working_version

# These are the course's answers. To use yours, write `search, compare = tune, paired_gain`.
search, compare = working_version("tune"), working_version("paired_gain")

tuned = search(tuning, dict(WEIGHTS))
gain, low, high = compare(test.recalls(WEIGHTS), test.recalls(tuned))
weights = tuned if low > 0 else dict(WEIGHTS)

print(f"Gain on the test half: {gain:+.0%}, between {low:+.0%} and {high:+.0%}.")
print("Ship the tuned weights." if low > 0 else "No clear gain. Keep the course's weights.")

# %% [markdown] id="03e61ee4ec"
# "No clear gain" is a common result with so few questions. On the shop's data the comparison also favours `WEIGHTS`, which were partly chosen on these same questions.
#
# ## Ship it
#
# `memorylab export my-memory` writes the memory as a small package, with a README and tests. This cell runs that command. To export the class that you wrote in the capstone, name your notebook.

# %% tags=["skip-execution"] id="0dd8e75ae5"
import subprocess
import sys


def python(*arguments: object, folder: Path | None = None) -> None:
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    print(done.stdout if done.returncode == 0 else done.stderr, end="")


my_capstone = None  # or "13_capstone.ipynb"

shipped = TemporaryDirectory()
package = Path(shipped.name) / "my-memory"
python("-m", "memorylab", "export", package, *(["--from", my_capstone] if my_capstone else []))

# %% [markdown] id="d9d041e2e3"
# Here is a plain script that uses the package. Its first lines make every import of the course or of Jupyter fail, so it can only work if the package needs neither. The course's class also takes your `weights`.

# %% tags=["skip-execution"] id="02f823949f"
options = {} if my_capstone else {"weights": weights}
script = f"""
import sys
sys.modules.update(memorylab=None, autograder=None, solutions=None, IPython=None)

from pathlib import Path
from chat_memory import ThreeLayerMemory, assistant, user

def summarize(summary, messages):  # in your product, call a model here
    return "They talked about deliveries."

options = {options}
memory = ThreeLayerMemory("Be brief.", summarize, 300, "maya", Path("memories"), **options)
if sys.argv[1] == "tell":
    memory.add([user(sys.argv[2]), assistant("Noted.")])
    memory.end_session()
else:
    for message in memory.context(sys.argv[2]):
        print(message["role"].upper(), message["content"])
"""
(package / "src" / "bot.py").write_text(script, encoding="utf-8")

python("bot.py", "tell", "Deliver my orders to Bogor.", folder=package / "src")
python("bot.py", "ask", "Where do my orders go?", folder=package / "src")

# %% [markdown] id="84aef24584"
# Those were two separate processes, and the second remembered what the first was told. That copy is in a temporary folder. To keep one, and to test it where none of the course is installed, run this in a terminal:
#
# ```sh
# memorylab export my-memory
# cd my-memory
# python -m venv .venv
# .venv/bin/pip install ".[test]"
# .venv/bin/pytest
# ```
#
# On Windows, write `.venv\Scripts\` in place of `.venv/bin/`.
#
# > **In production.** Recall shows that the evidence reached the model. It does not show that the model answered well, so also read a sample of real answers. When a user reports that the bot forgot something, add that question to your set, and measure again before each release.

# %% [markdown] question="q_measure_how_many" id="592c76f4ff"
# ## Questions
#
# **1.**

# %% answer="q_measure_how_many"
q_measure_how_many = 100 * 3**2

# %%
check("q_measure_how_many")

# %% [markdown] question="q_measure_clear_gains" id="06cfda3ce9"
# **2.**

# %% answer="q_measure_clear_gains"
q_measure_clear_gains = [2, 5]

# %%
check("q_measure_clear_gains")

# %% [markdown] question="q_measure_report" id="b9ca219371"
# **3.**

# %% answer="q_measure_report"
q_measure_report = 74

# %%
check("q_measure_report")

# %% [markdown] id="2f0134a872"
# ## What you now know
#
# - A score on the questions that you tuned on is too high. Report the score on a test half.
# - Give recall with its interval. Half the margin needs four times the questions.
# - Compare two rankings on the same questions, and trust a gain only if its interval is above 0.
# - `memorylab export` gives you a memory that runs without the course.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="2e357b9b84"
finish("16")
