"""Uber Direct: addresses, the calls, and the jobs that book a courier at most once."""
