"""Reading the archives that Notion's Export command makes."""
