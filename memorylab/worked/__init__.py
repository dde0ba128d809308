"""Working versions of earlier exercises. `autograder build` copies them from solutions/."""
