"""One mail to its facts. Pure: no network, no database, no clock."""

# Raise it when the reader improves: the worker then reads stored mail again.
READER_VERSION = 7
