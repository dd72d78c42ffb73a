"""Files that appear whole or not at all, whatever crashes or fills the disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """An empty private file to write, which then takes the place of `file`."""
    with TemporaryDirectory(dir=file.parent) as folder:
        (draft := Path(folder, file.name)).touch(mode=0o600)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(file)
