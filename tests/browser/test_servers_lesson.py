"""Lesson 08 as a learner meets it: real servers that start on demand and die with the kernel."""

import psutil
import pytest
from playwright.sync_api import expect

from memorylab import servers
from support.browser import NOTEBOOK
from support.course import COURSE
from support.notebooks import solutions
from support.waiting import all_gone, eventually

LESSON = COURSE.lesson("08")
KERNELS_PID = f"""async () => {{
    const kernel = {NOTEBOOK}.sessionContext.session.kernel;
    const ask = {{code: "", user_expressions: {{pid: "__import__('os').getpid()"}}}};
    const reply = await kernel.requestExecute(ask).done;
    return Number(reply.content.user_expressions.pid.data["text/plain"]);
}}"""


def test_a_killed_kernel_leaves_no_server_and_the_next_one_starts_its_own(lab):
    for sentence in filter(None, map(servers.missing, servers.NAMES)):
        pytest.skip(sentence)
    lab.open(LESSON)
    kernel = pass_both_checks(lab)
    started = kernel.children(recursive=True)
    kernel.kill()
    eventually(lambda: all_gone(started), seconds=20)

    # Jupyter replaces a dead kernel by itself, and cannot shut a session down while it does so.
    expect(lab.page.locator(".jp-Dialog")).to_contain_text("Kernel Restarting")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    lab.wait_for_kernel()
    lab.command("notebook:clear-all-cell-outputs")
    assert pass_both_checks(lab) != kernel


def pass_both_checks(lab):
    """Gives the process of the kernel that ran them."""
    lab.cell(1).locator(".cm-content").click()
    lab.page.keyboard.press("Shift+Enter")
    for exercise_id in ("redis_history", "postgres_history"):
        expect(lab.answer(exercise_id, solutions(LESSON)[exercise_id])).to_contain_text("Passed")
    kernel = psutil.Process(lab.page.evaluate(KERNELS_PID))
    family = kernel.children(recursive=True)
    # Through process_iter, which passes over a PostgreSQL backend that has just ended.
    names = {p.info["name"] for p in psutil.process_iter(["name"]) if p in family}
    assert {"redis-server", "postgres"} <= names
    return kernel
