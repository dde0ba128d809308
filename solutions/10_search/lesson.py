# %% [markdown] id="e76d2abc58"
# # 10. Search: keywords and meaning
#
# So far, you have chosen which turns to send by their age. But the thing that a customer needs may be months old, or in a help article that was never part of the chat. To send that, the bot has to find it.
#
# You will build two searches, see each one fail, and join them. Allow 45 minutes.

# %% id="edcfe56b4d"
import math
import statistics
from collections import Counter
from collections.abc import Sequence

import numpy as np

from autograder import check, finish, hint, solution
from memorylab import embed
from memorylab.word_vectors import Vector
from memorylab.words import terms

# %% [markdown] id="e2ac5316bf"
# ## Watch it break
#
# Senja Coffee has 40 help articles. One of them says what to do about a broken item. Maya's kettle has just arrived in pieces, so we look for her words in them.

# %% tags=["skip-execution"] still="10_missed" id="ea5fcecdb9"
from memorylab.shop.knowledge import knowledge_base
from memorylab.widgets.search import scoreboard, search_explorer, shared_words

documents = [article.document for article in knowledge_base()]
shared_words("My package came smashed", "damaged")

# %% [markdown] id="9aa4d4f415"
# The right article shares no word with her question. Before we mend that, it is worth building keyword search properly, because it will turn out to be good at something.
#
# ## Search by keywords
#
# First we reduce a text to its **terms**: lower case, cut to their stems, and without words such as "the" that say nothing about the subject.

# %% tags=["skip-execution"] id="8dc2408de6"
terms("Do you ship Grinders to Papua? I ordered two grinders.")

# %% [markdown] id="fd11047b50"
# Terms are not equally telling. In a coffee shop, "bean" is common, while "Papua" points to one article. So a term gets the weight $\ln(N / n)$, where $N$ is the number of documents and $n$ the number that hold it. This is its **inverse document frequency**.

# %% tags=["skip-execution"] id="d715388ac0"
for term in ("order", "bean", "kettl", "papua"):
    n = sum(term in terms(document) for document in documents)
    weight = math.log(len(documents) / n)
    print(f"{term:6} is in {n:2} of {len(documents)}, and weighs {weight:.2f}")

# %% [markdown] id="6387102635"
# ### Exercise: keyword scores
#
# *About 6 lines, 10 minutes.* Return one score for each document, in their order.
#
# - A document's score is the sum of the weights of the terms that it shares with the query, or 0 if it shares none. Use `terms` on both, and `math.log` for the weight.
# - Repeating a term, in the query or in a document, changes nothing.
# - The query may have no terms, or terms that no document holds. There may be no documents.


# %% answer="keyword_scores" export="search"
def keyword_scores(query: str, documents: Sequence[str]) -> list[float]:
    ### BEGIN SOLUTION
    wanted = set(terms(query))
    shared = [wanted.intersection(terms(document)) for document in documents]
    holders = Counter(term for found in shared for term in found)
    weight = {term: math.log(len(documents) / n) for term, n in holders.items()}
    return [math.fsum(weight[term] for term in found) for found in shared]
    ### END SOLUTION


# %%
check("keyword_scores")

# %% [markdown] id="12b25a24eb"
# ## Search by meaning
#
# An **embedding model** turns a text into a vector, and is trained so that texts of similar meaning point in similar directions. Ours is all-MiniLM-L6-v2, which runs on your own machine. The first call downloads it (90 MB).

# %% tags=["skip-execution"] id="38a271f103"
smashed, broken, gift = embed(["My package came smashed", "An item arrived broken", "Gift cards"])
print(len(smashed), "numbers, beginning", smashed[:4].round(3))

# %% [markdown] id="e63ac3d5ad"
# No single number means anything. What matters is the angle between two vectors, and we measure it by its cosine:
#
# $$\text{cosine similarity} = \frac{a \cdot b}{|a|\,|b|}$$
#
# The dot product $a \cdot b$ multiplies the numbers in pairs and adds them up. The length $|a|$ is $\sqrt{a \cdot a}$. The result is 1 for the same direction, 0 for a right angle and -1 for opposites.

# %% [markdown] id="084746f519"
# ### Exercise: cosine similarity
#
# *About 2 lines, 5 minutes.* `a` and `b` are NumPy arrays of the same size. Return their cosine similarity as one number.
#
# - The lengths $|a|$ and $|b|$ may be large or tiny: from `1e-9` to `1e9` in arrays of `float32`, and from `1e-60` to `1e61` in arrays of `float64`. Leave both arrays unchanged.
# - A vector of zeros has no direction: if either array is all zeros, return 0.


# %% answer="cosine_similarity" export="search"
def cosine_similarity(a: Vector, b: Vector) -> float:
    ### BEGIN SOLUTION
    lengths = np.linalg.norm(a) * np.linalg.norm(b)
    return float(a @ b / lengths) if lengths else 0.0
    ### END SOLUTION


# %%
check("cosine_similarity")

# %% [markdown] id="e2ad9e3a0b"
# `embed` scales every vector to length 1. The division then does nothing, and the dot product alone, `a @ b`, is the cosine.

# %% tags=["skip-execution"] id="e9c78c3f07"
print(f"smashed and broken: {smashed @ broken:.2f}")
print(f"smashed and gift:   {smashed @ gift:.2f}")

# %% [markdown] id="4282657883"
# Documents are embedded once, ahead of time, into a matrix with a row for each. One multiplication then compares a question with all of them.

# %% tags=["skip-execution"] id="ac879e3fa5"
vectors = embed(documents)
for question in ("My package came smashed", "Who won the football last night?"):
    similarities = vectors @ embed([question])[0]
    print(f"{question}\n  {similarities.max():.2f}  {documents[similarities.argmax()][:70]}")

# %% [markdown] id="161a3128ae"
# Maya's article is found. But look at the second question: **something is always nearest**, even when nothing is near. A search needs a **floor**, a similarity below which it would rather return nothing.

# %% [markdown] id="e2e283e360"
# ### Exercise: semantic search
#
# *About 3 lines, 8 minutes.* `vectors` is `embed(documents)`. Return a list of the row numbers of the documents nearest to `query`.
#
# - The most similar comes first. Ties may come in any order.
# - Return the best `k` of those whose similarity is `floor` or more, or all of those if there are fewer.
# - `k` may be 0, and `vectors` may have no rows.
#
# Checks swap the model for instant stand-in vectors, so your score never depends on a download.


# %% answer="semantic_search" export="search"
def semantic_search(query: str, vectors: Vector, k: int, floor: float) -> list[int]:
    ### BEGIN SOLUTION
    similarities = vectors @ embed([query])[0]
    nearest = np.argsort(-similarities)[:k]
    return [int(row) for row in nearest if similarities[row] >= floor]
    ### END SOLUTION


# %%
check("semantic_search")

# %% [markdown] id="23e701a2c0"
# ## Where each one fails
#
# The **retrieval explorer** runs both searches on one question. A tick marks the article that answers it. In a tie, that article is put last, since the search could not pick it out.

# %% tags=["skip-execution"] still="10_explorer" id="aaaf406f5b"
search_explorer(keyword_scores, cosine_similarity)

# %% [markdown] id="6b318d2b0e"
# 1. The model has no idea what QRIS is (a way to pay), so it follows the word "beans". Try the other questions marked **exact**. Which search copes with both error P14 and error P41?
# 2. Try those marked **paraphrase**. Now it is keywords that have nothing to go on.
# 3. Type a question of your own, and try to defeat both.
#
# ## Join them
#
# The two fail on different questions, so each can cover for the other. But we cannot simply add their scores: keyword scores reach 5 or more, and would drown cosines, which stop at 1.
#
# So first put each list on the same scale. A **z-score** says how far a score stands out from its own list: subtract the list's mean, and divide by its standard deviation. For `[1, 1, 5, 5]` the mean is 3 and the deviation 2, which gives `[-1, -1, 1, 1]`.

# %% [markdown] id="a0f65c8635"
# ### Exercise: fuse two lists of scores
#
# *About 6 lines, 8 minutes.* Both lists hold one score for each document. Return, for each document in order, the sum of its two z-scores.
#
# - `statistics.mean` and `statistics.pstdev` do the arithmetic. NumPy, or the sample deviation `stdev`, is fine too.
# - A list whose scores are all equal cannot tell the documents apart: its z-scores are all 0. That happens whenever no keyword matches, or there is only one document. Test the scores themselves for exact equality, since rounding can leave their deviation just above 0.
# - Two empty lists give an empty list. The lists that you are given are left unchanged.


# %% answer="fuse" export="search"
def fuse(keyword: Sequence[float], semantic: Sequence[float]) -> list[float]:
    ### BEGIN SOLUTION
    def z_scores(scores: Sequence[float]) -> list[float]:
        if len(set(scores)) < 2:
            return [0.0] * len(scores)
        mean, deviation = float(np.mean(scores)), float(np.std(scores))
        return [(score - mean) / deviation for score in scores]

    return [a + b for a, b in zip(z_scores(keyword), z_scores(semantic), strict=True)]
    ### END SOLUTION


# %%
check("fuse")

# %% [markdown] id="e1c6159335"
# Ranking by that sum is called **hybrid search**. Here are all three searches on all 32 questions of the explorer.

# %% tags=["skip-execution"] still="10_scoreboard" id="f05038dea4"
scoreboard(keyword_scores, cosine_similarity, fuse)

# %% [markdown] id="3c93b5cd7b"
# Fusion is not the best in every row, but in English it has no bad one. A bot can afford to send a few articles, so raise **Articles sent** to 3 and compare again. These questions were chosen to show the differences: measure on your own customers' before you trust a figure.
#
# ## What about Budi?
#
# The last row holds the same questions as the first, in Indonesian, and every search fails it. The articles are in English, so few keywords match. And this model learnt from English. Watch what it hears in another language.

# %% tags=["skip-execution"] id="16c5451400"
question = "Kenapa kopi saya pahit sekali?"  # Why is my coffee so bitter?
for text, what in [
    ("Why is my coffee so bitter?", "its exact translation"),
    ("Saya membayar dengan GoPay.", "'I pay with GoPay', in Indonesian"),
]:
    print(f"{embed([question])[0] @ embed([text])[0]:.2f}  {what}")

# %% [markdown] id="e2970b68f8"
# An unrelated Indonesian sentence beats the exact translation. To this model, Indonesian is mostly one subject. No error is raised and the scores look healthy, so only a test in your customers' language will tell you. The cures are a multilingual model, such as paraphrase-multilingual-MiniLM-L12-v2, or translating the question before you search.
#
# > **In production.** The usual keyword score is BM25: your weights, plus a little credit for repeats and a correction for long documents. The usual fusion is reciprocal rank fusion, which adds `1 / (60 + rank)` from each list and so needs no scores at all. A slower reranking model often sorts the best few dozen results again.

# %% [markdown] id="3f8e1e29f3" question="q_search_cosines"
# ## Questions
#
# **1.**

# %% answer="q_search_cosines"
q_search_cosines = [
    round((3 * x + 4 * y) / (5 * math.hypot(x, y)), 2) for x, y in [(40, 30), (6, 8), (-8, 6)]
]

# %%
check("q_search_cosines")

# %% [markdown] id="1e3d95cefe" question="q_search_rare_terms"
# **2.**

# %% answer="q_search_rare_terms"
q_search_rare_terms = ["B", "A"]

# %%
check("q_search_rare_terms")

# %% [markdown] id="517986792c" question="q_search_fusion"
# **3.**

# %% answer="q_search_fusion"
q_search_fusion = [-1 + 1, -1 - 1, 1 + 1, 1 - 1]

# %%
check("q_search_fusion")

# %% [markdown] id="9e4e6946bf"
# ## What you now know
#
# - Keywords find exact names and codes, and miss paraphrases. Embeddings do the opposite.
# - Something is always nearest, so a search needs a floor.
# - Put scores on one scale before you add them, and test in every language that your customers write.
#
# In lesson 11 the documents are what customers have told the bot, and finding the wrong one becomes a leak.
#
# **Save the notebook**, then run the last cell for your score.

# %% tags=["skip-execution"] id="c7888b3845"
finish("10")
