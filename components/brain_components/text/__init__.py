"""Plain text handling that the components share. Nothing here imports Haystack."""
