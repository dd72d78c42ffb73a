"""Dovecot and PostgreSQL refuse to keep data as root, so there they get the user that Debian made for them."""

import os
import pwd
import tempfile
from contextlib import contextmanager
from pathlib import Path


def server_user(name):
    return pwd.getpwnam(name) if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


@contextmanager
def server_folder(name):
    """Not under pytest's own folder: other users cannot enter that, and its path is too long for a socket."""
    with tempfile.TemporaryDirectory(prefix=f"{name}-", dir="/tmp", ignore_cleanup_errors=True) as folder:
        user = server_user(name)
        os.chown(folder, user.pw_uid, user.pw_gid)
        Path(folder).chmod(0o755)
        yield Path(folder)
