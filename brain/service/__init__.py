"""`brain serve`: keeps the models loaded and the index current, and answers over HTTP on loopback."""
