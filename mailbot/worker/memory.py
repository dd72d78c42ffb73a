"""Giving memory back to the system after a big piece of work."""

import ctypes
import gc
import sys


def release_memory() -> None:
    """The C library of most Linux systems keeps what was freed, unless it is asked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
