"""The model behind the `openai` client: the practice model, or a real one by explicit choice."""
