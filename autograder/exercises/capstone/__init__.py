"""Lesson 13: the three-layer memory, its parts, and the bot that uses it."""
