"""Opening a brain after a crash, a move or the loss of its catalog; backup and restore."""
