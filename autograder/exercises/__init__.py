"""One package a topic, one module an exercise. A module is named for its exercise's id."""
