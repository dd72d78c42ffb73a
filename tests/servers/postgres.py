"""A throwaway PostgreSQL cluster."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from mailbot.sandbox.loopback import HOST, free_port
from tests.programs import need
from tests.servers.unprivileged import server_folder, server_user


@contextmanager
def running_postgres():
    """Gives the server's URL, without a database."""
    programs, port = Path(need("initdb", "postgresql")).resolve().parent, free_port()
    user = server_user("postgres")
    as_user = {"user": user.pw_uid, "group": user.pw_gid} if os.geteuid() == 0 else {}
    with server_folder("postgres") as folder:

        def run(program, *arguments):
            command = [programs / program, "--pgdata", folder / "data", *arguments]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **as_user)

        run("initdb", "--username=mailbot", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--log", folder / "log", "--options", f"-h {HOST} -p {port} -k {folder} -F")
        try:
            yield f"postgresql://mailbot@{HOST}:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
