"""Lesson 10: search by keywords and by meaning."""
