"""Invented shop mail, as large and untidy as the real thing, with the right answer for each. Seeded."""
