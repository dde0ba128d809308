"""Verdicts and reports as HTML, text and data."""
