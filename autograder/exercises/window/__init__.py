"""Lesson 03: window memory."""
