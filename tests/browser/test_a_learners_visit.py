from playwright.sync_api import expect

from support.browser import TOKEN
from support.course import COURSE
from support.notebooks import solutions

LESSON = COURSE.lesson("03")


def test_start_opens_lesson_01(lab):
    lab.page.goto(f"{lab.address}/?token={TOKEN}")
    expect(lab.page.get_by_role("heading", name="01. Stateless models")).to_be_visible()


def test_slide_answer_check_and_score(lab):
    lab.open(LESSON)
    lab.run_all()
    _, x_ray = next(lab.widgets())
    x_ray = x_ray.locator(".memorylab-live")
    expect(x_ray).to_contain_text("Turn 8 sends")
    x_ray.locator(".noUi-handle").first.press("ArrowRight")
    expect(x_ray).to_contain_text("Turn 9 sends")
    expect(lab.page.locator("img[alt^='Still: Turn 8']")).to_be_hidden()

    right = solutions(LESSON)["window_memory"]
    card = lab.answer("window_memory", right.replace("maxlen=max_turns", ""))
    expect(card).to_contain_text("Turn 6 sent 12 messages; the limit is 10")
    expect(card.locator("svg[role=img]")).to_be_visible()
    lab.screenshot("03_failed_check", card)
    expect(lab.answer("window_memory", right)).to_contain_text("Passed")

    lab.command("docmanager:save")
    last = lab.cell(len(LESSON.master["cells"]) - 1)
    last.locator(".cm-content").click()
    lab.page.keyboard.press("Control+Enter")
    expect(last).to_contain_text("A memory of the newest turns: passed")
    lab.screenshot("03_score")
