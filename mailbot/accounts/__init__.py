"""An account's settings and data, and the list of accounts."""
