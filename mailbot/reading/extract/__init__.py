"""The fields of an order, one module each."""
