"""The HTTP API, and the sidebar's page."""
