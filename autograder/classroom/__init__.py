"""The `autograder class` commands, on an ordinary nbgrader course."""
