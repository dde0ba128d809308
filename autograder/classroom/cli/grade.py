"""`autograder class grade`."""

import sys
from pathlib import Path

import click

from autograder.classroom.cli.shared import COURSE, opened

_BYTES_A_JOB = 2 * 2**30  # a grading process, its sandbox and servers, and a notebook at its limit


@click.command()
@COURSE
@click.option("--lessons", metavar="LIST", help="Such as 3 or 1-4,7. Default: all assigned.")
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Notebooks graded at once. Default: one a core, as far as memory allows.",
)
@click.option("--json", "as_json", is_flag=True, help="Write only JSON to standard output.")
@click.option("--force", is_flag=True, help="Also regrade what is up to date. Manual marks stay.")
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Processor time for one cell or check; the other time limits scale with it. Default: 10.",
)
@click.option("--no-isolation", is_flag=True, help="Run students' code with all your permissions.")
def grade(
    folder: Path,
    lessons: str | None,
    jobs: int | None,
    as_json: bool,
    force: bool,
    time_limit: float | None,
    no_isolation: bool,
) -> None:
    """Grade each attempt in a sandbox, and put the one that counts into the gradebook.

    Only new or changed work is graded, so an interrupted run carries on where it stopped.
    Exits with 1 if the grader had to leave a grade blank, and with 2 if grading could not go ahead.
    """
    from autograder.classroom.cli.summary import summarise
    from autograder.classroom.grading.pool import Conditions
    from autograder.classroom.grading.run import grade_class
    from autograder.running.child import Limits

    limits = Limits().with_cpu_seconds(time_limit) if time_limit else Limits()
    with opened(folder, lessons, to_change=True) as (term, chosen):
        covered = term.classroom.assigned(chosen)
        conditions = Conditions(limits, not no_isolation, term.classroom.root)
        count = grade_class(term, covered, conditions, jobs or _default_jobs(), force)
        complete = summarise(term, covered, as_json)
        for path in term.classroom.unpublished(covered):
            click.echo(f"{path} has changed. Edits count after `autograder class init`.", err=True)
    click.echo(f"Graded in this run: {count}.", err=as_json)
    sys.exit(0 if complete else 1)


def _default_jobs() -> int:
    import psutil

    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // _BYTES_A_JOB))
