"""The formats of note, mail and book apps. The components that read them are in `converters`."""
