"""Logging faults without the data that caused them."""

import logging
import traceback

_log = logging.getLogger("causelab")


def log_fault(doing: str, error: BaseException) -> None:
    """Log where an error arose. Its message is left out, as it may quote an answer or a token."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s while %s\n%s", type(error).__name__, doing, frames)
