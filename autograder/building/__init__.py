"""Generates the lessons, their stills and the worked pieces from solutions/."""
