"""Reads recorded conversations, with the questions that test a memory on them."""
