"""What belongs together: links, near copies, and the map of all notes."""
