"""A second brain that runs on your own machine."""
