"""What the capstone's memory is built on: passages, a journal on disk and a search index."""
