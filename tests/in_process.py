"""The `mailbot` command inside the test's own process, which saves a second of start-up each time."""

import io
import logging
import os
import signal
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from mailbot.cli import run_command


def run_in_process(arguments, env, stdin):
    stdout, stderr, code = _stream(), _stream(), 0
    with ExitStack() as stack:
        for context in (
            patch.dict(os.environ, env, clear=True),
            patch.object(sys, "stdin", _stream(stdin)),
            patch.object(logging.root, "handlers", []),
            patch("mailbot.cli.common.atexit", _AtExit(stack)),
            redirect_stdout(stdout),
            redirect_stderr(stderr),
        ):
            stack.enter_context(context)
        stack.callback(logging.getLogger("mailbot").setLevel, logging.NOTSET)
        stack.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        try:
            run_command(arguments)
        except SystemExit as stop:
            code = stop.code or 0
            if isinstance(code, str):  # as the interpreter treats a sentence
                print(code, file=stderr)
                code = 1
    return CompletedProcess(arguments, code, _text(stdout), _text(stderr))


class _AtExit:
    def __init__(self, stack):
        self.register = stack.callback


def _stream(text=""):
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", write_through=True)


def _text(stream):
    stream.seek(0)
    return stream.read()
