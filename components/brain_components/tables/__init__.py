"""Typed tables, the queries that run on them, and the binding of a question's words to both."""
