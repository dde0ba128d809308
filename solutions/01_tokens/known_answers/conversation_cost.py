from autograder.known_answers import edit

RIGHT = {
    "exact fractions": """
        from fractions import Fraction

        def conversation_cost(messages, price):
            total, earlier = Fraction(0), list(messages)
            while earlier:
                if (m := earlier.pop())["role"] == "assistant":
                    total += Fraction(str(price.input)) * memorylab.count_tokens(earlier)
                    total += Fraction(str(price.output)) * text_tokens(m["content"])
            return float(total / 10**6)
    """,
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
    "bills a developer message": (
        edit('== "assistant"', 'not in ("system", "user")'),
        "Only an assistant message is a reply",
    ),
    "a free empty reply": (
        edit('== "assistant"', '== "assistant" and message["content"]'),
        "Each assistant message is one call",
    ),
    "rounds to twelve places": (
        edit("cost / 1_000_000", "round(cost / 1_000_000, 12)"),
        "Do not round",
    ),
    "only the newest 1,000 messages": (
        edit("[:position]", "[:position][-1000:]"),
        "very long chat",
    ),
    "only the first 100 calls": (
        edit("enumerate(messages)", "enumerate(messages[:200])"),
        "very long chat",
    ),
    "strips the reply": (edit('message["content"]', 'message["content"].strip()'), "expected"),
    "free output costs as input": (
        edit("price.output", "(price.output or price.input)"),
        "output is free",
    ),
    "the price of writing the cache": (
        edit("price.input", "(price.cache_write or price.input)"),
        "very low prices",
    ),
    "doubles for a large request": (
        edit(
            "* price.input",
            "* price.input * (1 + (memorylab.count_tokens(messages[:position]) > 272_000))",
        ),
        "very long chat",
    ),
}
CLAUSES = {
    "in dollars": ("one call", "a price a token"),
    "unrounded": ("one call", "rounds to twelve places"),
    "Each assistant message was the reply to one call": (
        "only replies are calls",
        "bills a developer message",
    ),
    "every message before the reply": ("history is paid for again", "history is paid once"),
    "the reply's text alone": ("one call", "the reply with its frame"),
}
