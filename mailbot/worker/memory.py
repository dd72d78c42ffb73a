"""Keeping a process that runs for months small."""

import ctypes
import gc
import os
import sys

_RESTARTED = "RETURN_WATCH_RESTARTED"


def restart_if_migrated() -> None:
    """Alembic takes 12 MB that Python cannot unload, so a process that has needed it starts anew, under the same id."""
    if "alembic" in sys.modules and os.name == "posix" and _RESTARTED not in os.environ:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {_RESTARTED: "1"})


def release_memory() -> None:
    """The C library of most Linux systems keeps what was freed, unless it is asked."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
