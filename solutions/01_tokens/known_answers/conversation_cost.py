from autograder.known_answers import edit

RIGHT = {
    "a running total": """
        def conversation_cost(messages, price):
            so_far, read, written = 3, 0, 0
            for m in messages:
                if m["role"] == "assistant":
                    read, written = read + so_far, written + text_tokens(m["content"])
                so_far += memorylab.count_tokens([m]) - 3
            return read / 1e6 * price.input + written / 1e6 * price.output
    """,
    "one sum": """
        def conversation_cost(messages, price):
            return sum(
                memorylab.count_tokens(messages[:i]) * price.input * 1e-6
                + text_tokens(m["content"]) * price.output * 1e-6
                for i, m in enumerate(messages) if m["role"] == "assistant"
            )
    """,
}
WRONG = {
    "history is paid once": (edit("[:position]", "[position - 1 : position]"), "pays again"),
    "a price a token": (edit(" / 1_000_000", ""), "a million"),
    "one price": (edit("price.output", "price.input"), "price of its own"),
    "the reply as input": (edit("[:position]", "[: position + 1]"), "just before its reply"),
    "the reply with its frame": (
        edit('text_tokens(message["content"])', "memorylab.count_tokens([message])"),
        "text alone",
    ),
    "finds a reply by value": (edit("[:position]", "[: messages.index(message)]"), "repeated"),
    "rounds": (edit("cost / 1_000_000", "round(cost / 1_000_000, 6)"), "Do not round"),
    "a free greeting": (edit('== "assistant"', '== "assistant" and position'), "two greetings"),
    "a free second reply": (
        edit('== "assistant"', '== "assistant" != messages[position - 1]["role"]'),
        "Each assistant message is one call",
    ),
}
