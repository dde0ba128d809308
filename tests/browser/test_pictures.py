"""What every picture does when things go wrong, tried on one of them."""

from playwright.sync_api import expect

from support.browser import NARROW, NOTEBOOK
from support.course import COURSE

SET_UP = """from memorylab import BufferMemory, conversation, widgets
from memorylab.widgets import answers
answers.SECONDS = 1"""
ANSWER = """def made(prompt, max_turns):
    if max_turns == 0:
        raise KeyError("no turns")
    while max_turns == 9:
        pass
    return BufferMemory(prompt)"""
WINDOW = "def WindowMemory(prompt, max_turns):\n    return made(prompt, max_turns)"
X_RAY = 'widgets.x_ray(WindowMemory, conversation(20), max_turns=widgets.slider("n", 4, 0, 9))'
# The smallest size of a still's text on the page.
STILL = """async image => {
    await image.decode();
    const svg = new DOMParser().parseFromString(atob(image.src.split(",")[1]), "image/svg+xml");
    const sizes = [...svg.querySelectorAll("text")].map(text => parseFloat(text.style.fontSize));
    return Math.min(...sizes) * image.width / svg.documentElement.viewBox.baseVal.width;
}"""
BRIGHTNESS = """async bytes => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(image, 3 - image.width, -3);
    return context.getImageData(0, 0, 1, 1).data[0];
}"""


def drawn(lab, name):
    lab.open_cells(name, SET_UP, ANSWER, WINDOW, X_RAY, "print(6 * 7)")
    lab.run_all()
    widget = lab.cell(3).locator(".memorylab-live")
    expect(widget).to_contain_text("Drawn with your WindowMemory.")
    return widget


def test_an_error_an_endless_loop_and_a_changed_answer(lab):
    widget = drawn(lab, "faults.ipynb")
    handle = widget.locator(".noUi-handle").last
    handle.press("Home")
    expect(widget.get_by_role("alert")).to_contain_text('raise KeyError("no turns")')
    expect(widget.locator("figure")).to_have_count(0)
    lab.screenshot("picture_error", widget)

    handle.press("End")
    expect(widget.get_by_role("alert")).to_contain_text("Does every loop end?")
    expect(lab.run(4).locator(".jp-OutputArea")).to_contain_text("42")
    expect(widget).not_to_contain_text("out of date: you ran")

    lab.run(1)  # a helper that the answer calls
    expect(widget).to_contain_text("out of date: you ran made again")
    lab.run(3)
    expect(widget.locator("figure")).to_be_visible()
    expect(widget).not_to_contain_text("out of date: you ran")


def test_a_widget_without_its_kernel_shows_its_picture_and_how_to_revive_it(lab):
    def shows_only_the_picture():
        cell = lab.cell(3)
        expect(cell.get_by_text("Run All Above").filter(visible=True)).to_have_count(1)
        expect(cell.locator("figure").filter(visible=True)).to_contain_text("Turn 8 sends")
        expect(cell.locator(".noUi-handle").filter(visible=True)).to_have_count(0)
        expect(cell.get_by_text("model not found")).to_be_hidden()

    drawn(lab, "reopened.ipynb")
    expect(lab.cell(3).locator("figure").filter(visible=True)).to_have_count(1)
    expect(lab.cell(3).get_by_text("Run All Above").filter(visible=True)).to_have_count(0)
    lab.command("docmanager:save")
    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    shows_only_the_picture()

    lab.visit("reopened.ipynb")
    expect(lab.cell(3).get_by_text("model not found")).to_be_attached()
    shows_only_the_picture()
    lab.screenshot("picture_reopened", lab.cell(3))


def test_a_still_names_the_courses_code_and_can_be_read_in_a_narrow_dark_window(lab):
    lesson = COURSE.lesson("03")
    assert "with the course&#x27;s code" in (lesson.folder / "stills/03_x_ray.svg").read_text(
        "utf-8"
    )
    lab.page.set_viewport_size(NARROW)
    lab.open(lesson)
    still = lab.page.locator("img[alt^='Still']").first
    assert still.evaluate(STILL) >= 12

    def brightness():
        return lab.page.evaluate(BRIGHTNESS, list(still.screenshot()))

    assert brightness() > 200
    with lab.dark_theme():
        assert brightness() < 50
