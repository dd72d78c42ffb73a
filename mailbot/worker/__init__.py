"""The worker: one step that reads, obeys, labels and sends, and a thin loop around it."""
