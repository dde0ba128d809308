"""Exercises, and the two steps of a check: drive the answer, then judge its trace."""
