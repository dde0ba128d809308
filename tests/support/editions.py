"""A later edition of a lesson, as the build would publish it."""

from copy import deepcopy

from autograder.notebooks.cells import answer_id, check_id
from autograder.notebooks.editions import outlived, recorded


def next_edition(master):
    """Prose, code and stubs are reworded, one cell is gone, one is new and two have swapped."""
    new = deepcopy(master)
    cells = new["cells"]
    for cell in cells:
        if cell["cell_type"] == "markdown":
            cell["source"] = cell["source"].replace(" the ", " THE ")
        elif answer_id(cell):
            cell["source"] = cell["source"].replace("NotImplementedError()", "NotImplementedError")
        elif not check_id(cell):
            cell["source"] = cell["source"].replace("(20)", "(10 + 10)").replace("-4:", "-5:")
    cells[2], cells[4] = cells[4], cells[2]
    cells[5] = cells[0] | {"id": "course-new", "source": "A new paragraph."}
    earlier = outlived(recorded(recorded("", master), new), new)
    new["metadata"]["memorylab"]["fingerprint"] = "next"
    new["metadata"]["autograder"] = {"earlier": earlier}
    return new
