"""Makes the nbgrader course and its handouts."""
