"""Opens JupyterLab on a learner's folder."""

import os
from pathlib import Path

from autograder.course import Lesson
from memorylab.paths import DATA


def open_lab(folder: Path, lesson: Lesson, *, browser: bool, port: int | None) -> None:
    """Serve until interrupted. Jupyter's own defaults apply: this machine only, behind a token."""
    # A `python3` kernel that the user once installed elsewhere would not have the course in it.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    # Defaults, which the learner's own settings override: no news pop-up, and frequent saves.
    os.environ.setdefault("JUPYTER_CONFIG_PATH", str(DATA / "jupyter"))
    os.environ.setdefault("PYTHONSTARTUP", str(Path(__file__).with_name("kernel_startup.py")))
    os.chdir(folder)  # or nbgrader's extension reports an error that does not concern a learner
    from jupyterlab.labapp import LabApp

    options = [
        f"--ServerApp.root_dir={Path.cwd()}",
        f"--LabApp.default_url=/lab/tree/{lesson.path.name}",
        "--ServerApp.allow_root=True",  # in a container, root is the only user
    ]
    options += ["--ServerApp.log_level=WARN"] if browser else ["--no-browser"]
    options += [f"--port={port}"] if port else []
    LabApp.launch_instance(options)
