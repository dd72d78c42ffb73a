"""The `mailbot` command."""

import atexit
import gc
import logging
import os
import sys

from mailbot.errors import MailbotError
from mailbot.logs import start_logging


def main() -> None:
    # Searching the libraries' objects for garbage, as they load and again at exit, was a third of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    run_command(sys.argv[1:])


def run_command(arguments: list[str]) -> None:
    """The one place where a failure becomes a sentence and an exit code."""
    from mailbot.cli.app import app

    start_logging(logging.WARNING)
    try:
        app(arguments, prog_name="mailbot")
    except MailbotError as error:
        sys.exit(str(error))
    except BrokenPipeError:  # as in `mailbot orders | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(
            f"{error.filename or 'The system'}: {error.strerror or error}. Check the path, its rights and the disk."
        )
