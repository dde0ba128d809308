"""Compare memories on long conversations: how much they recall, and for how many tokens."""
