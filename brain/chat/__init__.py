"""Conversations: what is done around each run of the chat graph."""
