"""Real servers on loopback for the tests. The fixtures are in fixtures.py."""
