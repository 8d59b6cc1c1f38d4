"""Components that find files and turn them into Markdown documents."""
