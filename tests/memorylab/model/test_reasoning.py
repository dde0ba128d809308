import openai
import pytest

from autograder.errors import Unavailable
from memorylab import clip_text, connect, text_tokens, user, write_summary

SUMMARY = "Maya lives in Bogor, and needs her beans by 14 March."


def model(*, accepts, thinks, status=400, obeys=True, text=SUMMARY):
    """A server whose reasoning is taken from the output cap before the reply is."""

    def reply(path, body):
        effort = body.get("reasoning_effort")
        if effort not in (None, *accepts):
            return status, {"error": {"message": "Unsupported."}}
        cap = body["max_completion_tokens"]
        spent = 0 if obeys and effort == "none" else min(thinks, cap)
        content = clip_text(text, cap - spent)
        choice = {
            "message": {"role": "assistant", "content": content},
            "finish_reason": "stop" if content == text else "length",
        }
        usage = {"completion_tokens_details": {"reasoning_tokens": spent}}
        return 200, {"choices": [choice], "usage": usage}

    return reply


def summarise(client):
    return write_summary(client, "", [user("I am Maya.")])


def ask(**options):
    create = connect().chat.completions.create
    return create(model="gpt-4o", messages=[user("Hi")], **options).choices[0]


@pytest.mark.parametrize(
    "reply",
    [
        model(accepts=["none"], thinks=900),
        model(accepts=["low"], thinks=900),
        model(accepts=["low"], thinks=155),
        model(accepts=[], thinks=0),
        model(accepts=[], thinks=900, status=422),
        model(accepts=["none"], thinks=900, obeys=False),
    ],
    ids=["can stop", "must reason", "leaves a little", "refuses", "refuses, reasons", "ignores"],
)
def test_a_small_cap_gives_a_whole_summary_and_later_takes_one_call(serve, reply):
    server = serve(reply)
    assert summarise(connect()) == SUMMARY
    server.received.clear()
    assert summarise(connect()) == SUMMARY
    assert len(server.received) == 1


def test_an_answer_that_sets_no_effort_gets_a_reply(serve):
    serve(model(accepts=["none"], thinks=900))
    assert ask(max_tokens=20).message.content == SUMMARY


def test_the_solved_summary_works_on_a_plain_openai_client(serve):
    server = serve(model(accepts=["none"], thinks=900))
    http_client = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(api_key="unused", base_url=server.url, http_client=http_client) as client:
        assert summarise(client) == SUMMARY


def test_room_for_reasoning_does_not_lengthen_the_reply(serve):
    serve(model(accepts=[], thinks=900, text=SUMMARY * 20))
    choice = ask(max_completion_tokens=20)
    assert (text_tokens(choice.message.content), choice.finish_reason) == (20, "length")


def test_a_reply_that_is_only_cut_is_not_asked_for_again(serve):
    server = serve(model(accepts=["none"], thinks=0))
    assert ask(max_completion_tokens=3).finish_reason == "length"
    assert len(server.received) == 1


def test_an_effort_that_the_learner_chose_is_kept(serve):
    server = serve(model(accepts=["none", "high"], thinks=900))
    assert ask(max_completion_tokens=20, reasoning_effort="high").message.content == SUMMARY
    assert {body["reasoning_effort"] for _, body in server.received} == {"high"}


def test_endless_reasoning_is_an_error_and_not_an_empty_summary(serve):
    serve(model(accepts=[], thinks=10**6))
    with pytest.raises(Unavailable, match="wrote no reply"):
        summarise(connect())
