"""Generates the lessons, their stills and the exported pieces from their source."""
