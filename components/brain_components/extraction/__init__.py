"""Gets the text out of files. Nothing here imports Haystack, so that the worker process starts quickly."""
