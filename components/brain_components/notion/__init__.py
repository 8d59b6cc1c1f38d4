"""Notion pages, from the live API and from exports."""
