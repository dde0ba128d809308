"""`memorylab export`: a memory as a small package of its own."""
