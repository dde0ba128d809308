"""A term: its students, their attempts and deadlines, and the grades that follow from them."""
