"""Lesson 01: stateless models and tokens."""
