"""One adapter an LMS, behind the interface in adapter.py. They read files, and change nothing."""
