"""Reading a workspace through Notion's API."""
