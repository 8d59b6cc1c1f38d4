"""Talks to language models: Ollama clients, reply streams and tool calls."""
