"""Lesson 11: long-term memory with Chroma."""
