"""Lessons 07 and 08: one history contract, checked alike on three stores."""
