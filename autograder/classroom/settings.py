"""What the instructor has chosen, and how the course's own records are stored."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from autograder.course import current_course
from autograder.errors import BadInput
from autograder.notebooks.files import write_whole

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Record(BaseModel):
    """A JSON file of the course's, which carries its format's version."""

    format: Literal[1, 2] = 1

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
        except ValidationError as error:
            raise BadInput(f"{path} cannot be used: {first_problem(error)}") from error

    def text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"

    def save(self, path: Path) -> None:
        write_whole(path, self.text())


class Settings(Record):
    lessons: list[str] = Field(min_length=1)
    weights: dict[str, Amount] = Field(default_factory=lambda: current_course().scheme.weights)
    timezone: ZoneInfo  # in which the instructor's LMS shows times
    due: dict[str, AwareDatetime] = {}  # by lesson
    late_penalty: Annotated[Amount, Field(le=100)] = 0  # per cent, for each day begun
    extensions: dict[str, dict[str, Amount]] = {}  # days, by student and then lesson
    install: str = ""  # the students' command; by default they install the wheel in release/
    attempt: Literal["best", "latest"] = "latest"  # which counts; format 1 knew only the latest
    variants: bool = False  # whether each student has their own numbers in the questions
    titles: dict[str, str] = {}  # of a sheet's columns, by role, where they are not the usual ones

    def shown(self, time: datetime) -> str:
        return f"{time.astimezone(self.timezone):%Y-%m-%d %H:%M %Z}"


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return ": ".join([*map(str, problem["loc"]), problem["msg"]]) + "."
