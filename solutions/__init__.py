"""The course: one folder a lesson, listed in course.toml."""
