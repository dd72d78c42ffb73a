"""The one writer of readings, decisions and orders."""
