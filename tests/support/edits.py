"""A learner who edits a solved lesson at random."""

from copy import deepcopy

from autograder.notebooks.cells import answer_id, defined_name
from autograder.notebooks.files import tidy_cell
from support.notebooks import code_cell, solutions, solved

REMARKS = [
    "# my note",
    "print('here')",
    "import math",
    "try:\n    import absent\nexcept ImportError:\n    absent = None",
    "%time 1 + 1",
    "for _ in range(2):\n    pass",
]


class Learner:
    def __init__(self, lesson, random):
        self.lesson, self.random = lesson, random
        self.notebook = solved(lesson)
        self.cells = self.notebook["cells"]

    def edit_at_random(self):
        edits = self.random.choices(EDITS, k=self.random.randint(2, 12))
        for edit in edits:
            getattr(self, edit)()
        self.cells[:] = map(tidy_cell, self.cells)
        return edits

    def pick(self):
        """A code cell's index: mostly an answer's or a check's."""
        code = [i for i, cell in enumerate(self.cells) if cell["cell_type"] == "code"]
        weights = [1 if self.cells[i]["id"].startswith("course-") else 3 for i in code]
        return self.random.choices(code, weights)[0]

    def near(self, index):
        distance = self.random.choice([-9, -3, -1, 1, 1, 2, 2, 4, 15])
        return max(0, min(len(self.cells), index + distance))

    def twin(self, cell, source):
        metadata = self.random.choice([{}, deepcopy(cell["metadata"])])
        return cell | {"id": "", "metadata": metadata, "source": source}

    def merge(self):
        first = self.pick()
        below = [i for i, c in enumerate(self.cells) if i > first and c["cell_type"] == "code"]
        if merged := [first, *below[: self.random.choice([1, 1, 2, 5])]][: len(below) + 1]:
            source = "\n\n".join(self.cells[i]["source"] for i in merged)
            self.cells[first] = self.cells[self.random.choice(merged)] | {"source": source}
            for index in reversed(merged[1:]):
                del self.cells[index]

    def split(self):
        index = self.pick()
        cell = self.cells[index]
        lines = cell["source"].split("\n")
        unindented = [n for n, line in enumerate(lines) if line[:1].isalpha()]
        at = self.random.choice(self.random.choice([unindented or [0], range(len(lines))]))
        halves = ["\n".join(lines[:at]), "\n".join(lines[at:])]
        pieces = [self.twin(cell, half) for half in halves]
        self.random.choice(pieces).update(id=cell["id"], metadata=cell["metadata"])
        self.cells[index : index + 1] = pieces

    def move(self):
        index = self.pick()
        self.cells.insert(self.near(index), self.cells.pop(index))

    def copy(self):
        index = self.pick()
        self.cells.insert(
            self.near(index), self.twin(self.cells[index], self.cells[index]["source"])
        )

    def retype(self):
        """Into a new cell, or into another type of cell."""
        index = self.pick()
        cell = self.cells[index]
        kind = self.random.choice(["code", "code", "raw", "markdown"])
        self.cells[index] = (
            code_cell(cell["source"]) if kind == "code" else cell | {"cell_type": kind}
        )

    def annotate(self):
        index, remark = self.pick(), self.random.choice(REMARKS)
        cell = self.cells[index]
        match self.random.randrange(3):
            case 0:
                cell["source"] = f"{remark}\n{cell['source']}"
            case 1:
                cell["source"] = f"{cell['source']}\n{remark}"
            case 2:
                self.cells.insert(index + 1, code_cell("A note.") | {"cell_type": "markdown"})

    def try_again(self):
        """Another attempt, right, wrong or blank, and perhaps checked."""
        stub = self.random.choice([c for c in self.lesson.master["cells"] if answer_id(c)])
        wrong = f"def {defined_name(stub)}(*given): return []"
        source = self.random.choice([solutions(self.lesson)[stub["id"]], wrong, stub["source"]])
        source += self.random.choice(["", f'\ncheck("{stub["id"]}")'])
        attempt = self.twin(stub, source) | {
            "cell_type": self.random.choice(["code"] * 4 + ["raw"])
        }
        self.cells.insert(self.near(self.lesson.master["cells"].index(stub)), attempt)

    def delete(self):
        del self.cells[self.pick()]


EDITS = ["merge", "split", "move", "copy", "retype", "annotate", "try_again"] * 2 + ["delete"]
