import json
from datetime import date

import pytest

from memorylab import assistant, user
from memorylab.errors import BadInput
from memorylab.histories.reader import ReadingWarning, parse_conversations

pytestmark = pytest.mark.filterwarnings("error")
ANA = [user("My locker is K-17.\nBy the door: left."), assistant("Noted.")]
BO = [user("Send it to Malang."), assistant("Done.")]
MARCH, APRIL = date(2026, 3, 2), date(2026, 4, 13)


def read(content, name="chats.json", **options):
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    return parse_conversations(text.encode(), name, **options)


def people(*arguments, **options):
    return {history.user_id: history.turns for history in read(*arguments, **options)}


@pytest.mark.parametrize("key", ["user", "user_id", "userId", "customer_id", "Customer Email"])
@pytest.mark.parametrize(
    "place",
    [
        lambda owner, said: [owner | {"messages": said}],
        lambda owner, said: [{"metadata": owner, "messages": said}],
        lambda owner, said: [{"messages": [message | owner for message in said]}],
        lambda owner, said: [message | owner for message in said],
        lambda owner, said: [said[0] | owner, said[1]],
    ],
)
def test_people_are_kept_apart_wherever_the_owner_stands(key, place):
    records = place({key: "ana"}, ANA) + place({key: 0}, BO)
    assert people("\n".join(map(json.dumps, records)), "a.jsonl") == {"ana": [ANA], "0": [BO]}


def test_an_unknown_owner_is_reported_and_can_be_named():
    records = [{"pelanggan": "ana", "messages": ANA}, {"pelanggan": "bo", "messages": BO}]
    with pytest.warns(ReadingWarning, match="2 conversations name no owner"):
        assert people(records) == {"you": [ANA, BO]}
    assert people(records, owner="pelanggan") == {"ana": [ANA], "bo": [BO]}
    assert people(records, one_person=True) == {"you": [ANA, BO]}
    with pytest.raises(BadInput, match="nothing has the key"):
        read(records, owner="plangan")


def test_two_keys_that_disagree_are_refused():
    records = [{"user": "A", "user_id": n, "messages": said} for n, said in enumerate([ANA, BO])]
    with pytest.raises(BadInput, match="disagree"):
        read(records)
    assert people(records, owner="user_id") == {"0": [ANA], "1": [BO]}


@pytest.mark.parametrize(
    "written", ["2026-03-02", "2026-03-02T23:30:00-08:00", 1772445600, 1772445600000, "2 Mar 2026"]
)
def test_conversations_are_dated_and_sorted(written):
    records = [{"date": "13/04/2026", "messages": BO}, {"created_at": written, "messages": ANA}]
    (history,) = read(records, one_person=True)
    assert (history.turns, history.dates) == ([ANA, BO], [MARCH, APRIL])
    assert read(records, one_person=True, newest=1)[0].turns == [BO]


@pytest.mark.parametrize("written", ["March", "02/03/2026"])
def test_a_doubtful_date_in_json_is_reported_and_not_used(written):
    with pytest.warns(ReadingWarning, match="No dates are used"):
        assert read({"date": written, "messages": ANA})[0].dates == []


def test_sharegpt_conversations_are_those_of_strangers():
    def shared(said):
        speakers = ["system", "human", "function_call", "observation", "gpt"]
        texts = ["Be brief.", said[0]["content"], "{}", "ok", said[1]["content"]]
        return {
            "conversations": [{"from": s, "value": t} for s, t in zip(speakers, texts, strict=True)]
        }

    records = [shared(ANA), shared(BO)]
    assert people(records) == {"conversation 1": [ANA], "conversation 2": [BO]}
    assert people(records, one_person=True) == {"you": [ANA, BO]}
    with pytest.raises(BadInput, match="is 'Zed' a customer"):
        read({"conversations": [{"from": "Zed", "value": "Hi"}]})


def node(parent, role, *parts, kind="text", **more):
    content = {"content_type": kind, "parts": list(parts)}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


def test_chatgpt_gives_the_branch_that_was_shown():
    hidden = {"is_visually_hidden_from_conversation": True}
    mapping = {
        "root": {"parent": None, "message": None},
        "a": node("root", "user", "About me", metadata=hidden),
        "b": node("a", "user", {"asset_pointer": "x"}, ANA[0]["content"], kind="multimodal_text"),
        "c": node("b", "assistant", "Remember K-17", recipient="bio"),
        "d": node("c", "tool", "Saved"),
        "e": node("d", "assistant", "Hmm", kind="thoughts"),
        "shown": node("e", "assistant", "Noted.", recipient="all"),
        "retry": node("b", "assistant", "Another reply"),
    }
    chat = {"title": "Bag", "create_time": 1772445600.25, "mapping": mapping}
    (history,) = read([chat | {"current_node": "shown"}] * 2)
    assert (history.sessions, history.dates) == ([[ANA], [ANA]], [MARCH, MARCH])
    mapping["root"]["parent"] = "shown"
    for last in ("shown", "missing", None):
        with pytest.raises(BadInput, match="'Bag' is damaged"):
            read([chat | {"current_node": last}])


CHAT = """{0}{notice}Messages and calls are end-to-end encrypted.
{0}Ana: My locker is K-17.
By the door: left.
{0}Ana: {media}
{0}Shop: Noted.
{1}{notice}Ana changed the group name to "Beans: new"
{1}Ana: Send it to Malang. <This message was edited>
{1}Shop: Done.
"""


def whatsapp(first, second):
    if "[" in first:
        return CHAT.format(first, second, notice="Beans: \u200e", media="\u200eimage omitted")
    return CHAT.format(first, second, notice="", media="<Media omitted>")


@pytest.mark.parametrize(
    "stamps",
    [
        ("02/03/2026, 14:30 - ", "13/04/2026, 09:00 - "),
        ("3/2/26, 2:30\u202fPM - ", "4/13/26, 9:00\u202fAM - "),
        ("02/03/26 14.30 - ", "13/04/26 09.00 - "),
        ("2026-03-02, 2:30 p.m. - ", "2026-04-13, 9:00 a.m. - "),
        ("[02.03.26, 14:30:05] ", "\u200e[13.04.26, 09:00:00] "),
        ("[3/2/26, 2:30:05\u202fPM] ", "[4/13/26, 9:00:00\u202fAM] "),
        ("[2.3.2026 klo 14.30.05] ", "[13.4.2026 klo 9.00.00] "),
    ],
)
def test_whatsapp(stamps):
    (ana,) = read(whatsapp(*stamps).replace("\n", "\r\n"), "_chat.txt", assistant="shop")
    assert (ana.user_id, ana.sessions, ana.dates) == ("Ana", [[ANA], [BO]], [MARCH, APRIL])


def test_whatsapp_asks_about_roles_groups_and_dates():
    chat = whatsapp("02/03/2026, 14:30 - ", "03/04/2026, 09:00 - ")
    group = chat + "03/04/2026, 09:01 - Bo: Me too.\n"
    for text, options, asked in [
        (chat, {}, "'Ana', 'Shop'.*assistant="),
        (chat, {"assistant": "Shop"}, "line 2: .*day_first="),
        (group, {"assistant": "Shop"}, "line 9: .*one_person="),
    ]:
        with pytest.raises(BadInput, match=asked):
            read(text, "a.txt", **options)
    (history,) = read(group, "a.txt", assistant="Shop", one_person=True, day_first=False)
    assert (history.dates[0], history.turns[-1]) == (date(2026, 2, 3), [user("Bo: Me too.")])


DESK = """Ticket ID,Requester,Author type,Created at,Body
2,bo,agent,2026-04-13 09:05,Done.
1,ana,end-user,2026-03-02 14:30,"My locker is K-17.
By the door: left."
2,bo,end-user,2026-04-13 09:00,Send it to Malang.
1,ana,Agent,2026-03-02 14:31,Noted.
"""


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (DESK, {}),
        (DESK.replace(",", ";"), {}),
        ("Tickets of 2026\n\n" + DESK.replace(",", "\t") + "\t\t\n", {}),
        (DESK.replace("Ticket ID", "Row"), {}),
        (DESK.replace("Requester", "Author"), {}),
        (DESK.replace("Requester", "Nama"), {"owner": "Nama"}),
        (DESK.replace("Body", "Isi"), {"columns": {"text": "Isi"}}),
        (DESK.replace(",agent,", ",Sari,"), {"assistant": "Sari"}),
    ],
)
def test_help_desk(text, options):
    found = [(h.user_id, h.turns, h.dates) for h in read(text, "desk.csv", **options)]
    assert found == [("ana", [ANA], [MARCH]), ("bo", [BO], [APRIL])]


def test_tickets_with_no_customer_are_kept_apart():
    assert list(people(DESK.replace("Requester", "Nama"), "a.csv").values()) == [[ANA], [BO]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DESK.replace("Body", "Isi"), "columns="),
        (DESK.replace("Ticket ID,Requester", "A,B"), "owner="),
        (DESK.replace(",Agent,", ",Sari,"), "line 6: is 'Sari'"),
        (DESK.replace("2,bo,end", "1,bo,end"), "'ana' and 'bo' are in one conversation"),
        (DESK.replace("Done.", "Done, thanks"), "line 2: the row has more cells"),
        (DESK.replace('left."', "left."), "line 3: not valid CSV"),
        (DESK.replace("2026-04-13 09:05", "09:05"), "line 2: '09:05' is not a date"),
        (DESK.replace("2026-03-02", "02/03/2026"), "line 3: .*day_first="),
    ],
)
def test_a_doubtful_csv_is_refused_with_its_line(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text, "desk.csv")
