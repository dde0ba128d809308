"""HTML pages: feedback for each student, and the overview of a class."""
