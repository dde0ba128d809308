"""Lessons 05 and 06: summaries, and the memories built on them."""
