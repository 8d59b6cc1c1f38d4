"""The sample workspace and its cases, which `brain eval answers` runs by default."""
