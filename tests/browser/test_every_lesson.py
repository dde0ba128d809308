"""Each untouched lesson survives Run All, its widgets fit a narrow window, and each control works."""

from functools import partial

import pytest
from playwright.sync_api import expect

from support.browser import NARROW, UNREADABLE
from support.course import COURSE


def moves(widget):
    """A way to change each control, as a person would."""
    for handle in widget.locator(".noUi-handle").all():
        at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        yield partial(handle.press, "Home" if at_top else "End")
    for menu in widget.locator("select").all():
        other = menu.evaluate("menu => (menu.selectedIndex + 1) % menu.length")
        yield partial(menu.select_option, index=other)
    for box in widget.locator(".widget-textarea textarea").all():
        yield partial(box.fill, "Kopi <b>Toraja</b> ☕ costs $5 & ships in $2 days")
    for tick in widget.locator("input[type=checkbox]").all():
        yield tick.click


@pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.name)
def test_untouched_lesson(lesson, lab):
    lab.page.set_viewport_size(NARROW)
    lab.open(lesson)
    expect(lab.page.locator("img[alt^='Still']").first).to_be_attached()
    lab.run_all()
    outputs = [output for cell in lab.outputs() for output in cell]
    assert [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"] == []
    assert "Score: 0 of 100" in str(lab.outputs()[-1])
    lab.photograph(lesson.number)

    moved = 0
    for index, cell in lab.widgets():
        for widget in cell.locator(".memorylab-live").all():
            picture = widget.locator(".widget-html").last
            expect(picture.locator("figure")).to_be_visible()
            assert widget.evaluate(UNREADABLE) == []
            for move in moves(widget):
                before = picture.inner_html()
                move()
                expect(picture).not_to_have_js_property("innerHTML", before)
                moved += 1
            expect(widget.get_by_role("alert")).to_have_count(0)
        lab.screenshot(f"{lesson.number}_cell{index}_moved", cell)
    assert moved, "every lesson has something to move"
