"""The records that every other package shares. The glossary in docs/architecture.md names them."""
