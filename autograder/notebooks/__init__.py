"""Reading, recognising and repairing lesson notebooks, as plain JSON."""
