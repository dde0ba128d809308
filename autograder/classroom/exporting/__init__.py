"""`class export`: a plain table of scores, or the LMS's own sheet filled in."""
