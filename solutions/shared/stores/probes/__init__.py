"""Instruments that watch an answer use its database. They run in the learner's process."""
