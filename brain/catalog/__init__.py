"""The SQLite record of everything that a brain knows."""
