"""The log, on stderr."""

import logging


def start_logging(level: int) -> None:
    """Only our own loggers follow `level`: below WARNING, libraries log mail bodies and tokens."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", force=True)
    logging.getLogger("mailbot").setLevel(level)
