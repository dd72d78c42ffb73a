"""A Gmail-like account on loopback, behind `mailbot demo` and the tests."""
