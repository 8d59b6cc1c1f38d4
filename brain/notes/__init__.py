"""The only files that a brain writes for a person: its own notes and its memory, with consent and undo."""
