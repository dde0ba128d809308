"""Records a handout's cells in the gradebook, even after work has been graded."""

from nbformat import NotebookNode
from nbgrader import api
from nbgrader.preprocessors import SaveCells

from autograder.classroom.backups import back_up
from autograder.classroom.folder import Classroom
from autograder.course import Lesson


def record_cells(classroom: Classroom, lesson: Lesson, handout: NotebookNode) -> list[str]:
    """Gives a note if marks that were given by hand had to leave the gradebook."""
    names = {"notebook": lesson.name, "assignment": lesson.name, "db_url": classroom.db_url}
    with classroom.gradebook() as gradebook:
        gradebook.update_or_create_assignment(lesson.name)
    saving = _SaveCells(classroom)
    saving.preprocess(handout, {"nbgrader": names})
    return saving.notes


class _SaveCells(SaveCells):
    """nbgrader's own refuses to add or remove a cell once there are submissions."""

    def __init__(self, classroom: Classroom) -> None:
        super().__init__()
        self._classroom, self.notes = classroom, list[str]()

    def _create_notebook(self, nb: NotebookNode) -> None:
        for notebook in self.gradebook.find_assignment(self.assignment_id).notebooks:
            if notebook.name == self.notebook_id and notebook.submissions:
                self._adjust(notebook)
        super()._create_notebook(nb)

    def _adjust(self, notebook: api.Notebook) -> None:
        db = self.gradebook.db
        kinds = [
            (api.GradeCell, notebook.grade_cells, self.new_grade_cells, [api.Grade]),
            (api.SolutionCell, notebook.solution_cells, self.new_solution_cells, [api.Comment]),
            (api.TaskCell, notebook.task_cells, self.new_task_cells, [api.Grade, api.Comment]),
            (api.SourceCell, [*notebook.source_cells], self.new_source_cells, []),
        ]
        gone = [cell for _kind, old, new, _rows in kinds for cell in old if cell.name not in new]
        rows = [r for c in gone if isinstance(c, api.BaseCell) for r in (*c.grades, *c.comments)]
        if marked := sorted({row.name for row in rows if _is_by_hand(row)}):
            kept = back_up(self._classroom, self._classroom.gradebook_path)
            self.notes.append(
                f"Your marks on {', '.join(marked)} no longer count. They are in {kept}."
            )
        for record in (*rows, *gone):
            db.delete(record)
        for kind, old, new, row_kinds in kinds:
            for name in new.keys() - {cell.name for cell in old}:
                db.add(cell := kind(name=name, notebook=notebook, **new[name]))
                for submission in notebook.submissions:
                    db.add_all([row(cell=cell, notebook=submission) for row in row_kinds])
        db.commit()


def _is_by_hand(row: api.Grade | api.Comment) -> bool:
    if isinstance(row, api.Comment):
        return bool(row.manual_comment)
    return row.manual_score is not None or bool(row.extra_credit)
