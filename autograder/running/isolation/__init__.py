"""Keeps students' code from the machine, the course and each other (Linux)."""
