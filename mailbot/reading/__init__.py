"""One mail to its facts. Pure: no network, no database, no clock."""
