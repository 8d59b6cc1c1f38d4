"""`brain mcp`: the brain as tools for a Model Context Protocol client."""
