"""How a command reaches `brain serve`."""
