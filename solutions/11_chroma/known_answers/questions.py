"""Each answer, found in another way than its key finds it."""


def q_chroma_distances(distances, floor):
    return [distance for distance in distances if 1 - distance >= floor]


def q_chroma_filter(owners, k):
    after = [owner for owner in owners[:k] if owner == "Maya"]
    inside = [owner for owner in owners if owner == "Maya"][:k]
    return [len(after), len(inside)]


def q_chroma_ids(names):
    first, second, third = names
    said = [(1, first), (1, first), (1, second), (2, third)]
    return list({(process, "I like Gayo."): name for process, name in said}.values())
