"""Lesson 09: structured state."""
