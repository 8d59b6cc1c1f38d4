"""The parts of the chat graph: its prompt, tools, guard and checks."""
