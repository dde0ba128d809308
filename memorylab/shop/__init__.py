"""Senja Coffee: the conversations and documents that the lessons follow."""
