"""Lesson 08 as a learner meets it: real servers that start on demand and die with the kernel."""

import time

import psutil
import pytest
from playwright.sync_api import expect

from memorylab import servers
from memorylab.notebooks.lessons import find_lesson
from support.browser import NOTEBOOK
from support.notebooks import solutions

KERNELS_PID = f"""async () => {{
    const kernel = {NOTEBOOK}.sessionContext.session.kernel;
    const ask = {{code: "", user_expressions: {{pid: "__import__('os').getpid()"}}}};
    const reply = await kernel.requestExecute(ask).done;
    return Number(reply.content.user_expressions.pid.data["text/plain"]);
}}"""


def test_both_answers_pass_and_a_killed_kernel_leaves_no_server(lab):
    for sentence in filter(None, map(servers.missing, servers.NAMES)):
        pytest.skip(sentence)
    lesson = find_lesson("08")
    lab.open(lesson)
    lab.cell(1).locator(".cm-content").click()
    lab.page.keyboard.press("Shift+Enter")
    for exercise_id in ("redis_history", "postgres_history"):
        expect(lab.answer(exercise_id, solutions(lesson)[exercise_id])).to_contain_text("Passed")

    kernel = psutil.Process(lab.page.evaluate(KERNELS_PID))
    started = kernel.children(recursive=True)
    assert {"redis-server", "postgres"} <= {process.name() for process in started}
    kernel.kill()

    def living():
        everyone = psutil.process_iter(["status"])
        return [p for p in everyone if p in started and p.info["status"] != psutil.STATUS_ZOMBIE]

    deadline = time.monotonic() + 20
    while living() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert living() == []
