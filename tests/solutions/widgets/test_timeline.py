"""The timeline shows what the lesson says that it shows."""

from datetime import date

from memorylab.widgets.timeline import History, draw_search, draw_timeline, fact_timeline


def true_on(day, *typed):
    figure = draw_timeline(History(None, None, None, None), day, list(typed))
    return {name.text: (value.text, turn.text) for name, value, turn in figure.blocks[2].rows}


def test_the_search_sends_the_old_city():
    assert "I live in Bogor" in draw_search("Where do I live?").blocks[-1].text


def test_the_city_changes_on_the_day_of_the_move():
    assert true_on(date(2027, 3, 17))["city"] == ("Bogor", "1")
    assert true_on(date(2027, 3, 18))["city"] == ("Surabaya", "4")


def test_the_messages_that_the_lesson_suggests():
    typed = ["Medan from now on, forget Surabaya.", "I no longer like Gayo."]
    assert true_on(date(2027, 8, 1), *typed, "Please deliver tomorrow.") == {
        "city": ("Medan", "9"),
        "coffee": ("Toraja", "6"),
        "delivery_day": ("2027-07-02", "11"),
    }
    assert true_on(date(2027, 8, 1), "I visited Malang.")["city"] == ("Malang", "9")


def test_it_runs_the_learners_code_and_shows_a_refused_reply():
    def extract_facts(client, text):
        raise ValueError("too short")

    widget = fact_timeline(extract_facts)
    widget.settings["text"].value = "Hello\n" * 7
    for words in ("your extract_facts", "0 facts", "too short", "Only your first 6"):
        assert words in widget.picture.value
