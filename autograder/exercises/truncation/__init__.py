"""Lesson 04: token-aware truncation."""
