"""What became of each item of an order, and of its money."""
