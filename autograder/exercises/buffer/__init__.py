"""Lesson 02: buffer memory."""
