"""What a learner calls inside a lesson."""
