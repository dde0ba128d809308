"""Who is running this notebook, which decides how much a check may say."""

import os
from dataclasses import dataclass


@dataclass
class Mode:
    replaying: bool = False  # our grader drives the answers itself, so checks do nothing
    handout: bool = False  # a class's copy: no verdicts on questions, and no early solutions

    @property
    def nbgrader(self) -> str | None:
        """Stock nbgrader sets this to "autograde" or "validate"."""
        return os.environ.get("NBGRADER_EXECUTION")

    @property
    def withholds_verdicts(self) -> bool:
        return self.handout and self.nbgrader != "autograde"


mode = Mode()


def handout() -> None:
    """Mark this notebook as a class's handout."""
    mode.handout = True
