"""Programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest

SEARCH_PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])


def need(program, package):
    """The program's path. Without it the test is skipped, or in CI fails."""
    if path := shutil.which(program, path=SEARCH_PATH):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"{program} is missing: install it, on Debian with `apt-get install {package}`")
