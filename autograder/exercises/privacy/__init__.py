"""Lesson 12: privacy."""
