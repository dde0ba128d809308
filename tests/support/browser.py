"""Real JupyterLab, started by `memorylab start`, in real Chromium.

Set MEMORYLAB_SCREENSHOTS to a folder to keep pictures of each lesson (dark) and each widget (light).
"""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Page, expect, sync_playwright

from autograder.notebooks.cells import answer_id

TOKEN = "browser-test"
PATIENCE_MS = 240_000
NOTEBOOK = "window.jupyterapp.shell.currentWidget"

NARROW = {"width": 900, "height": 1300}
# What is wrong with the pictures and controls in an element: too small to read, or out of view.
UNREADABLE = """root => {
    const faults = [], edge = root.getBoundingClientRect().right + 1;
    for (const e of root.querySelectorAll(".memorylab *, .memorylab-controls > *")) {
        const box = e.getBoundingClientRect(), scale = e.getScreenCTM?.()?.a ?? 1;
        const hasText = [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim());
        if (!box.width || e.closest(".rest > *")) continue;
        if (hasText && parseFloat(getComputedStyle(e).fontSize) * scale < 11.99)
            faults.push("small: " + e.textContent);
        if (box.right > edge || (e.matches(".table") && e.scrollWidth > e.clientWidth + 1))
            faults.push("too wide: " + e.textContent.slice(0, 60));
    }
    return faults;
}"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until_serving(url, process):
    for _ in range(1200):
        assert process.poll() is None, "the server stopped"
        with suppress(OSError), urllib.request.urlopen(url):
            return
        time.sleep(0.1)
    raise TimeoutError(url)


@pytest.fixture(scope="session")
def chromium():
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture(scope="session")
def jupyterlab(chromium, tmp_path_factory):
    """The address of a running `memorylab start`, and its folder."""
    root, port = tmp_path_factory.mktemp("jupyter"), free_port()
    folder = root / "Kursus saya é"
    (root / "jupyter_lab_config.py").write_text("c.LabApp.expose_app_in_browser = True")
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | dict.fromkeys(private, str(root)) | {"JUPYTER_TOKEN": TOKEN}
    command = [sys.executable, "-m", "memorylab", "start", folder, "--no-browser", f"--port={port}"]
    with (root / "log").open("w") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log, cwd=root)
    try:
        wait_until_serving(f"http://127.0.0.1:{port}/api", server)
        yield f"http://127.0.0.1:{port}", folder
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def lab(chromium, jupyterlab):
    context = chromium.new_context(viewport={"width": 1366, "height": 900})
    context.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    lab = Lab(context.new_page(), *jupyterlab)
    yield lab
    lab.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
    context.close()


@dataclass
class Lab:
    page: Page
    address: str
    folder: Path

    def open(self, lesson):
        """Open a fresh copy of a lesson, and wait for its kernel."""
        shutil.copy(lesson.path, self.folder)
        self.lesson = lesson
        self.visit(lesson.path.name)

    def open_cells(self, name, *sources):
        """Open a new notebook of these code cells."""
        cells = [*map(nbformat.v4.new_code_cell, sources)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        self.visit(name)

    def visit(self, name):
        self.page.goto(f"{self.address}/lab/tree/{name}?reset&token={TOKEN}")
        self.wait_for_kernel()

    def run(self, index):
        """Run one cell, and give its element."""
        self.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {index}")
        self.command("notebook:run-cell")
        return self.cell(index)

    @contextmanager
    def dark_theme(self):
        def change(theme):
            self.command("apputils:change-theme", theme=theme)
            expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
            expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

        change("JupyterLab Dark")
        try:
            yield
        finally:
            change("JupyterLab Light")

    def wait_for_kernel(self):
        ready = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus"
        self.page.wait_for_function(f"{ready} == 'idle'", timeout=PATIENCE_MS)

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        last = f"{NOTEBOOK}.content.widgets.at(-1).model.executionCount"
        self.page.wait_for_function(last, timeout=PATIENCE_MS)

    def cell(self, index):
        """Scroll to a cell, and give its element."""
        self.page.evaluate(f"{NOTEBOOK}.content.scrollToItem({index}, 'center')")
        return self.page.locator(f".jp-Notebook .jp-Cell[data-windowed-list-index='{index}']")

    def outputs(self):
        """Each cell's outputs, as they would be saved."""
        cells = self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
        return [cell.get("outputs", []) for cell in cells]

    def widgets(self):
        """The cell of each live widget, scrolled into view in its turn."""
        for index, outputs in enumerate(self.outputs()):
            if any(
                "application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs
            ):
                yield index, self.cell(index)

    def answer(self, exercise_id, source):
        """Type an answer, run it and its check, and give the check's card."""
        index = [answer_id(cell) for cell in self.lesson.master["cells"]].index(exercise_id)
        self.cell(index).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Shift+Enter")
        self.page.keyboard.press("Shift+Enter")
        return self.cell(index + 1).locator(".autograder-card")

    def screenshot(self, name, element=None):
        if folder := os.environ.get("MEMORYLAB_SCREENSHOTS"):
            (element or self.page).screenshot(path=Path(folder, f"{name}.png"))

    def photograph(self, name):
        """The whole lesson, 2,400 pixels at a time, in the dark theme."""
        if not os.environ.get("MEMORYLAB_SCREENSHOTS"):
            return
        before = self.page.viewport_size
        self.page.set_viewport_size(before | {"height": 2500})
        scroller = self.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
        with self.dark_theme():
            for number in range(12):
                top = scroller.evaluate(
                    f"e => {{ e.scrollTop = {number * 2300}; return e.scrollTop }}"
                )
                self.page.wait_for_timeout(700)
                self.screenshot(f"{name}_page{number}", scroller)
                if top < number * 2300:
                    break
        self.page.set_viewport_size(before)
