"""What the pictures of lessons 07 to 09 say, at the settings that their prose relies on."""

import pytest

from memorylab import servers
from memorylab.shop.checkout import CHECKOUT
from memorylab.widgets import expiry, loading, stored_rows, wizard, writers
from memorylab.worked.state import CheckoutState
from solutions.shared.stores.history_cases import plain_turn, tool_turn

TURNS = [plain_turn("SC-1"), tool_turn("SC-2"), plain_turn("SC-3")]


def picture(widget, **values):
    for name, value in values.items():
        widget.settings[name].value = value
    assert widget.svg, widget.picture.value
    return widget.svg


def unwritten(*arguments):
    raise NotImplementedError


def test_a_limit_on_rows_cuts_turns_and_a_limit_on_turns_does_not():
    by_rows, by_turns = stored_rows.row_limit(TURNS), stored_rows.row_limit(TURNS, unwritten)
    assert [n for n in range(1, 9) if "whole turns" in picture(by_rows, limit=n)] == [2, 6, 8]
    assert "tool result without its call" in picture(by_rows, limit=4)
    assert all("whole turns" in picture(by_turns, limit=n) for n in (1, 2, 3))


@pytest.mark.parametrize("subject", ["history", "state"])
def test_only_writing_back_loses_an_update(subject):
    widget = writers.two_writers(subject)
    losing = [
        [n for n in range(4) if "is lost" in picture(widget, design=design, head_start=n)]
        for _label, design in widget.settings["design"].options
    ]
    assert losing == [[1, 2], []]


def test_a_sliding_ttl_need_only_outlast_the_longest_pause():
    widget = expiry.expiry_timeline()
    assert "1 if it is renewed" in picture(widget, ttl=55)
    assert "0 if it is renewed" in picture(widget, ttl=60)
    assert "1 if the TTL is set once" in picture(widget, ttl=120)
    assert "0 if the TTL is set once" in picture(widget, ttl=widget.settings["ttl"].max)


def test_the_wizard_refuses_turns_4_and_5_and_shows_a_lax_model_as_wrong():
    refusals = [wizard.follow(CheckoutState, CHECKOUT[:n])[1] for n in range(1, 8)]
    assert [turn for turn, refusal in enumerate(refusals, 1) if refusal] == [*wizard.MISTAKES]

    class Lax(CheckoutState):
        cart: list[dict] = []  # noqa: RUF012

    widget = wizard.checkout_wizard(lambda said: ("cart", {"gayo": 3}), Lax)
    assert "the guess is right and the state is wrong" in picture(widget, turn=4)
    assert "9 kopi" in picture(
        widget, said="More!", change='{"cart": [{"sku": "kopi", "quantity": 9}]}'
    )
    widget.settings["change"].value = "{"
    assert "as a JSON object" in widget.picture.value


def test_load_times_still_draws_with_no_servers(monkeypatch):
    monkeypatch.setattr(servers, "missing", lambda name: "Get it.")
    drawn = picture(loading.load_times(unwritten, unwritten))
    assert "Redis is not installed" in drawn
    assert drawn.count(" ms<") == 2
