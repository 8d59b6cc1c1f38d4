"""Components that cut documents into chunks."""
