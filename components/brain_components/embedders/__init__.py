"""Components that give chunks and queries their keyword and meaning vectors."""
