"""From notebooks to verdicts, and from verdicts to a score."""
