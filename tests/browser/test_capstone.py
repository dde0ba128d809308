"""The playground's text box and buttons, and the arena on a learner's own file."""

import json

from playwright.sync_api import expect

from memorylab import assistant, user
from support.course import COURSE


def run_only(lab, *marks):
    """Run the lesson's set-up and answer cells, and the demonstrations that hold these marks."""
    found = []
    for index, cell in enumerate(lab.lesson.master["cells"]):
        wanted = any(mark in cell["source"] for mark in marks)
        plain = not cell["metadata"].get("tags") and not cell["source"].startswith("check(")
        if cell["cell_type"] == "code" and (wanted or plain):
            lab.run(index)
            found += [index] * wanted
    return found


def test_playground_and_own_file(lab):
    lab.open(COURSE.lesson("13"))  # once, because a kernel with the models is slow to start
    chat_across_a_restart(lab)
    play_own_file(lab)


def chat_across_a_restart(lab):
    (index,) = run_only(lab, "playground(")
    playground = lab.cell(index).locator(".memorylab-live")
    picture = playground.locator("figure")
    box = playground.get_by_placeholder("Write as the customer")

    def write(text):
        box.fill(text)
        box.press("Enter")
        expect(box).to_have_value("")
        expect(playground.locator("details tr").last).to_contain_text(text)

    def whole_request():
        return playground.locator("details").text_content()

    write("My locker code is <b>K-17</b>, and costs $5 or $6.")
    write("Thanks.")
    write("That is all.")
    playground.get_by_role("button", name="Say goodbye").click()
    expect(picture).to_contain_text("The conversation ended.")
    playground.get_by_role("button", name="Restart the bot").click()
    expect(picture).to_contain_text("The bot was restarted.")
    write("What is my locker code?")
    recalled = playground.locator("details tr", has_text="semantic: recalled")
    assert "<b>K-17</b>, and costs $5 or $6." in " ".join(recalled.all_text_contents())
    assert "[2026-" in whole_request(), "past turns carry their dates"
    playground.get_by_text("Read the whole request").click()
    lab.screenshot("13_playground_used", playground)

    # Leaving the box sends nothing, to either customer. Enter or Send then does.
    box.fill("What is my locker code?")
    box.blur()
    playground.locator("select").select_option(label="Stranger")
    expect(picture).to_contain_text("has not written yet")
    expect(box).to_have_value("What is my locker code?")
    box.press("Enter")
    expect(picture).to_contain_text("Stranger's latest request")
    assert "K-17" not in whole_request()
    box.fill("Good night.")
    playground.get_by_role("button", name="Send").click()
    expect(picture).to_contain_text("Good night.")
    expect(playground.get_by_role("alert")).to_have_count(0)

    lab.run(index)
    expect(picture).to_contain_text("The chat with Maya is kept")
    expect(picture).to_contain_text("The bot was restarted.")
    write("whats my locker code again")
    assert "K-17" in whole_request()


def play_own_file(lab):
    chat = [user("My locker number is K-1700."), assistant("Noted.")]
    (lab.folder / "chats.jsonl").write_text(json.dumps({"messages": chat}), encoding="utf-8-sig")
    sources = [cell["source"] for cell in lab.lesson.master["cells"]]
    index = next(i for i, source in enumerate(sources) if "my_file = None" in source)
    lab.cell(index).locator(".cm-content").click()
    lab.page.keyboard.press("ControlOrMeta+a")
    lab.page.keyboard.insert_text(
        sources[index].replace("my_file = None", 'my_file = "chats.jsonl"')
    )
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.cell(index).locator(".memorylab-live figure")).to_contain_text("made for you")
    lab.screenshot("13_arena_own_file", lab.cell(index))
