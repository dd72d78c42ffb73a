"""Programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

SEARCH_PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])


def need(program, package):
    """The program's path."""
    if path := shutil.which(program, path=SEARCH_PATH):
        return path
    return missing(f"{program} is missing: install it, on Debian with `apt-get install {package}`")


def missing(advice):
    """Skips the test, or in CI fails it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
