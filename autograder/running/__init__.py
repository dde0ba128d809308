"""Replays a notebook in a separate, limited process."""
