"""Each answer, found in another way than its key finds it."""

from memorylab import count_tokens, system, user

from .. import questions

_system, _user = system, user


def q_request_size(system, user):
    return count_tokens([_system(" a" * system), _user(" a" * user)])


def q_messages_sent(start, calls):
    history, sent = ["old"] * start, []
    for _ in range(calls):
        history.append("question")
        sent.append(len(history))
        history.append("reply")
    return sent


def q_who_knows(calls):
    rows = [
        row.split("|")
        for row in questions.q_who_knows.wording(calls=calls).splitlines()
        if "user(" in row
    ]
    return [int(row[1]) for row in rows if "Bogor" in row[2]]
