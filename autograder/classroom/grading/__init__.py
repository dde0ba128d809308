"""Grades submitted/ into autograded/ and the gradebook, and reads the results back."""
